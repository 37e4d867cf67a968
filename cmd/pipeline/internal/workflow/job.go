// Package workflow runs the steps of each command in order.
package workflow

import (
	"context"

	"github.com/playmine/playmine/cmd/pipeline/internal/dataset"
	"github.com/playmine/playmine/configs"
)

// Job holds the settings and the logger of one command.
type Job struct {
	Settings *configs.Settings
	Logger   dataset.Logger
	Version  string
}

// runWithContext returns the result of compute, or ctx.Err() as soon as ctx is done. compute then keeps running
// until the process exits, so it must write no file.
func runWithContext[T any](ctx context.Context, compute func() (T, error)) (T, error) {
	var value, zero T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = compute()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return zero, ctx.Err()
	}
}
