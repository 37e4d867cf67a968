package httpclient

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/playmine/playmine/scrape"
)

// ErrRateLimited is the [Error.Kind] of a response that asks for a short delay. Callers of [Client] never receive
// it: a rate limit that outlasts the retries becomes a [scrape.QuotaError].
var ErrRateLimited = errors.New("rate limited")

// Error is a failed request.
type Error struct {
	Service    string
	Kind       error         // One of the sentinel errors of package scrape, or ErrRateLimited.
	Status     int           // The HTTP status, or 0 if there was no complete response.
	Reason     string        // The service's own error code, if any.
	Message    string        // The service's error message, or the network error.
	RetryAfter time.Duration // The delay that the service requested.

	bodyDefect string // Why the body could not be decoded.
}

func (e *Error) Error() string {
	if e.Status == 0 {
		return fmt.Sprintf("%s did not answer: %s", e.Service, e.Message)
	}
	if e.bodyDefect != "" {
		return fmt.Sprintf("%s answered with %s", e.Service, e.bodyDefect)
	}
	message := http.StatusText(e.Status)
	if e.Message != "" {
		message = fmt.Sprintf("%.200q", e.Message)
	}
	if e.Status == http.StatusOK {
		return fmt.Sprintf("%s answered %s", e.Service, message)
	}
	return fmt.Sprintf("%s answered %d %s", e.Service, e.Status, message)
}

// Unwrap returns e.Kind.
func (e *Error) Unwrap() error { return e.Kind }

// GetStatusCode returns the HTTP status of the [Error] in err, or 0.
func GetStatusCode(err error) int {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Status
	}
	return 0
}

// classifyStatus returns the [Error.Kind] of an HTTP status, or nil for 200.
func classifyStatus(status int) error {
	switch {
	case status == http.StatusOK:
		return nil
	case status == http.StatusBadRequest:
		return scrape.ErrInvalidRequest
	case status == http.StatusForbidden:
		return scrape.ErrDenied
	case status == http.StatusNotFound, status == http.StatusGone:
		return scrape.ErrNotFound
	case status == http.StatusTooManyRequests:
		return ErrRateLimited
	case status == http.StatusRequestTimeout, status >= http.StatusInternalServerError:
		return scrape.ErrUnavailable
	}
	return scrape.ErrPermanent
}
