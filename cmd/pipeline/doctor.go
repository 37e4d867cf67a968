package main

import "context"

type doctorCommand struct{}

func (doctorCommand) Help() string {
	return `Each service gets a few requests. The exit status is 0 if the services that a run would use work.

Examples:

	pipeline doctor
	pipeline doctor --source deezer`
}

func (doctorCommand) Run(ctx context.Context, a *app) error { return a.job.Doctor(ctx, a.stdout) }
