package main

import "fmt"

type versionCommand struct{}

func (versionCommand) Run(a *app) error {
	_, err := fmt.Fprintln(a.stdout, "playmine", a.job.Version)
	return err
}
