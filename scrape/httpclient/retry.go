package httpclient

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/playmine/playmine/scrape"
)

// MaxAttempts is how often a request is sent to an unavailable service.
const MaxAttempts = 5

const (
	maxRetryAfter = time.Minute // A longer Retry-After is treated as a quota.
	// minRateLimitBackoff is the total delay before a rate-limited request fails: twice Spotify's rolling window.
	minRateLimitBackoff  = time.Minute
	minRateLimitDelay    = 50 * time.Millisecond
	maxRetryDelay        = 32 * time.Second
	defaultQuotaDuration = time.Hour // For a quota without Retry-After.
	// maxRateLimitAttempts is never reached: delays that double from minRateLimitDelay add up to a minute earlier.
	maxRateLimitAttempts = 20
)

// retryPolicy is the exponential backoff of one request.
type retryPolicy struct {
	nextDelay        time.Duration
	delay            time.Duration // Before the pending retry.
	totalDelay       time.Duration
	attemptCount     int
	unavailableCount int
}

// checkRetry implements [retryablehttp.CheckRetry], and sets p.delay.
func (p *retryPolicy) checkRetry(_ context.Context, _ *http.Response, err error) (bool, error) {
	failure, isFailure := errors.AsType[*Error](err)
	if !isFailure || failure.RetryAfter > maxRetryAfter {
		return false, nil
	}
	p.attemptCount++
	shouldRetry := false
	switch {
	case errors.Is(failure, scrape.ErrUnavailable):
		p.unavailableCount++
		shouldRetry = p.unavailableCount < MaxAttempts
	case errors.Is(failure, ErrRateLimited):
		p.nextDelay = max(p.nextDelay, minRateLimitDelay)
		shouldRetry = p.attemptCount < MaxAttempts || p.totalDelay < minRateLimitBackoff
	case errors.Is(failure, scrape.ErrQuota):
		shouldRetry = failure.RetryAfter > 0 && p.attemptCount < MaxAttempts
	}
	p.delay = max(p.nextDelay, failure.RetryAfter)
	p.totalDelay += p.delay
	p.nextDelay = min(2*p.nextDelay, maxRetryDelay)
	return shouldRetry, nil
}

// sendWithRetries sends request until it succeeds or the retryPolicy ends, and records a resulting quota.
func (c *Client) sendWithRetries(request *http.Request) (*http.Response, error) {
	retryableRequest, err := retryablehttp.FromRequest(request)
	if err != nil {
		return nil, err
	}
	// The first delay is eight request intervals, and at most a second.
	policy := retryPolicy{nextDelay: time.Duration(min(1, 8/c.network.Rate) * float64(time.Second))}
	retrier := retryablehttp.Client{
		HTTPClient:   &http.Client{Transport: attemptTransport{c}},
		RetryMax:     maxRateLimitAttempts - 1,
		CheckRetry:   policy.checkRetry,
		Backoff:      func(_, _ time.Duration, _ int, _ *http.Response) time.Duration { return policy.delay },
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
	response, err := retrier.Do(retryableRequest)
	err = UnwrapURLError(err)
	failure, isFailure := errors.AsType[*Error](err)
	switch {
	case !isFailure || errors.Is(failure, scrape.ErrPermanent):
		return response, err
	case errors.Is(failure, scrape.ErrQuota) || failure.RetryAfter > maxRetryAfter:
		return nil, c.quotas.recordQuota(c.getEndpoint(request), cmp.Or(failure.RetryAfter, defaultQuotaDuration))
	case errors.Is(failure, ErrRateLimited):
		return nil, c.quotas.recordQuota("", maxRetryAfter)
	}
	return nil, err
}

// UnwrapURLError removes the request URL that [http.Client] adds to an error's message.
func UnwrapURLError(err error) error {
	if urlError, ok := errors.AsType[*url.Error](err); ok {
		return urlError.Err
	}
	return err
}
