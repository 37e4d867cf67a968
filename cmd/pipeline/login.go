package main

import (
	"context"

	"github.com/playmine/playmine/configs"
)

type loginCommand struct{ configs.Login }

func (loginCommand) Help() string {
	return `Create an app at https://developer.spotify.com/dashboard with the redirect URI
http://127.0.0.1:8000/callback, and put its client id in SPOTIFY_ID or in .env.

Examples:

	pipeline login
	pipeline login --forget`
}

func (c loginCommand) Run(ctx context.Context, a *app) error {
	return a.job.Login(ctx, c.Login, a.stdin, a.stdout)
}
