package httpclient

import (
	"bytes"
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/playmine/playmine/scrape"
)

// maxResponseBytes is about thirty times the size of a page of 1,000 Deezer tracks.
const maxResponseBytes = 64 << 20

type transportKey struct{}

// WithTransport returns a context whose requests use transport in place of [http.DefaultTransport].
func WithTransport(ctx context.Context, transport http.RoundTripper) context.Context {
	return context.WithValue(ctx, transportKey{}, transport)
}

// attemptTransport sends single attempts. It is the layer below the retries, which are therefore rate-limited and
// counted too.
type attemptTransport struct{ client *Client }

func (t attemptTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, client := request.Context(), t.client
	if err := client.WaitForQuota(request); err != nil {
		return nil, err
	}
	if err := client.network.RequestCounter.AcquireRequest(client.service.Name); err != nil {
		return nil, err
	}
	if err := client.limiter.Wait(ctx); err != nil {
		return nil, err
	}
	response, body, err := client.readResponse(request)
	if err != nil && ctx.Err() != nil {
		return nil, ctx.Err()
	}
	result := &Error{Service: client.service.Name, Kind: scrape.ErrUnreachable}
	if err != nil {
		result.Message = err.Error()
	} else {
		client.classifyResponse(response, body, result)
	}
	if _, token, hasToken := strings.Cut(request.Header.Get("Authorization"), " "); hasToken {
		result.Message = strings.ReplaceAll(result.Message, token, "[token]")
	}
	client.network.Log("%s %s: %v", request.Method, request.URL.RequestURI(), result)
	if result.Kind == nil {
		response.Body = io.NopCloser(bytes.NewReader(body))
		return response, nil
	}
	if !errors.Is(result, scrape.ErrPermanent) && result.RetryAfter <= maxRetryAfter {
		client.quotas.applyRetryAfter(result.RetryAfter)
	}
	return nil, result
}

// readResponse sends request once and reads its body, within the timeout.
func (c *Client) readResponse(request *http.Request) (*http.Response, []byte, error) {
	ctx, cancel := context.WithTimeoutCause(request.Context(), c.network.Timeout,
		fmt.Errorf("request timeout: no complete response within %v", c.network.Timeout))
	defer cancel()
	transport, isOverridden := ctx.Value(transportKey{}).(http.RoundTripper)
	if !isOverridden {
		transport = http.DefaultTransport
	}
	response, err := transport.RoundTrip(request.WithContext(ctx))
	if err != nil {
		return nil, nil, err
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxResponseBytes))
	return response, body, errors.Join(err, response.Body.Close())
}

// classifyResponse fills result from the status, the headers and the body.
func (c *Client) classifyResponse(response *http.Response, body []byte, result *Error) {
	result.Status, result.Kind = response.StatusCode, classifyStatus(response.StatusCode)
	result.RetryAfter = parseRetryAfter(response.Header.Get("Retry-After"))
	switch {
	case len(body) == maxResponseBytes:
		result.Kind, result.bodyDefect = scrape.ErrPermanent, "more than 64 MB"
	case result.Kind == nil && !jsontext.Value(body).IsValid(scrape.LenientJSON):
		result.Kind, result.bodyDefect = scrape.ErrUnavailable, "invalid or truncated JSON"
	case c.service.ClassifyResponse != nil:
		c.service.ClassifyResponse(body, result)
	}
}

// parseRetryAfter parses seconds or an HTTP date. It returns 0 for anything else, and at most maxQuotaDuration.
func parseRetryAfter(header string) time.Duration {
	seconds, _ := strconv.ParseFloat(header, 64)
	if date, err := http.ParseTime(header); err == nil {
		seconds = time.Until(date).Seconds()
	}
	if seconds > 0 {
		return time.Duration(min(seconds, maxQuotaDuration.Seconds()) * float64(time.Second))
	}
	return 0
}
