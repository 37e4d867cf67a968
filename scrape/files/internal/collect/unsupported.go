package collect

import "errors"

// UnsupportedError reports a valid file that has no readable playlist. In a directory or archive, such a file is
// skipped.
type UnsupportedError struct {
	Reason string
	Cause  error // A sentinel by which the caller can suggest a remedy, or nil.
}

// NewUnsupportedError returns an [UnsupportedError] without a cause.
func NewUnsupportedError(reason string) error { return &UnsupportedError{Reason: reason} }

func (e *UnsupportedError) Error() string { return e.Reason }

// Unwrap returns e.Cause.
func (e *UnsupportedError) Unwrap() error { return e.Cause }

// IsUnsupported reports whether err wraps an [UnsupportedError].
func IsUnsupported(err error) bool {
	_, ok := errors.AsType[*UnsupportedError](err)
	return ok
}
