// Package errkind classifies the errors that have an exit status of their own.
package errkind

import (
	"errors"
	"fmt"
	"reflect"
)

// The error kinds, for [errors.Is].
var (
	ErrInput     = errors.New("wrong flags, settings or input")
	ErrTemporary = errors.New("try again later")
)

// classifiedError has the message of its cause, and matches both its cause and its kind.
type classifiedError struct{ cause, kind error }

func (e classifiedError) Error() string   { return e.cause.Error() }
func (e classifiedError) Unwrap() []error { return []error{e.cause, e.kind} }

// NewInputError formats an error that the user can correct. The message should name the file, the line and the remedy.
func NewInputError(format string, args ...any) error {
	return classifiedError{fmt.Errorf(format, args...), ErrInput}
}

// NewTemporaryError formats an error that a later retry resolves, such as an exhausted quota or a held lock.
func NewTemporaryError(format string, args ...any) error {
	return classifiedError{fmt.Errorf(format, args...), ErrTemporary}
}

// joinedErrorType identifies the results of errors.Join. Other errors with several causes describe one failure.
var joinedErrorType = reflect.TypeOf(errors.Join(ErrInput, ErrTemporary))

// IsTemporary reports whether err is temporary. If it wraps the result of [errors.Join], every joined error must be.
func IsTemporary(err error) bool {
	for wrapped := err; wrapped != nil; wrapped = errors.Unwrap(wrapped) {
		joined, hasCauses := wrapped.(interface{ Unwrap() []error })
		if !hasCauses || reflect.TypeOf(wrapped) != joinedErrorType {
			continue
		}
		for _, cause := range joined.Unwrap() {
			if !IsTemporary(cause) {
				return false
			}
		}
	}
	return errors.Is(err, ErrTemporary)
}
