package scrape

import (
	"errors"
	"fmt"
	"time"

	"github.com/playmine/playmine/internal/errkind"
)

// The errors with which a [Source] or a [Lookup] classifies a failure. Return or wrap one of them; callers test with
// [errors.Is]. Any other error is fatal to a crawl.
var (
	// ErrPermanent is a failure of one request that a retry would not resolve.
	ErrPermanent = errors.New("request rejected")
	// ErrNotFound is an [ErrPermanent]: the playlist, artist or page does not exist, as with HTTP 404.
	ErrNotFound = fmt.Errorf("%w: not found", ErrPermanent)
	// ErrDenied is an [ErrPermanent]: the resource may exist, but this user cannot read it, as with HTTP 403.
	ErrDenied = fmt.Errorf("%w: access denied", ErrPermanent)
	// ErrInvalidRequest is an [ErrPermanent]: a parameter, such as an offset or an id, is invalid, as with HTTP 400.
	ErrInvalidRequest = fmt.Errorf("%w: invalid parameter", ErrPermanent)

	// ErrUnavailable is a server error or a malformed response. A later run may succeed.
	ErrUnavailable = errors.New("service unavailable")
	// ErrUnreachable is an [ErrUnavailable] without a complete response: a timeout or a connection failure.
	ErrUnreachable = fmt.Errorf("%w: no response", ErrUnavailable)

	// ErrQuota means that the service accepts no requests of this kind for now. See also [QuotaError].
	ErrQuota = errkind.NewTemporaryError("quota used up")
	// ErrRequestLimit means that a request was not sent, because a [RequestCounter] has reached its limit.
	ErrRequestLimit = errors.New("the limit on requests is reached")
)

// QuotaError is an [ErrQuota] whose end is known.
type QuotaError struct {
	Service string
	// Endpoint is the exhausted group of endpoints, such as "search" or "playlists". Other groups may still respond.
	// It is "" if the quota applies to the whole service.
	Endpoint string
	ResumeAt time.Time
}

func (e *QuotaError) Error() string {
	message := fmt.Sprintf("the quota of %s is used up until %s",
		e.Service, e.ResumeAt.Local().Format(time.DateTime+" MST"))
	if e.Endpoint != "" {
		message += fmt.Sprintf(" (endpoint /%s)", e.Endpoint)
	}
	return message
}

// Unwrap returns [ErrQuota].
func (e *QuotaError) Unwrap() error { return ErrQuota }
