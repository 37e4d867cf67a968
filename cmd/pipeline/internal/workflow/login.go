package workflow

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/playmine/playmine/cmd/pipeline/internal/dataset"
	"github.com/playmine/playmine/configs"
	"github.com/playmine/playmine/internal/disk"
	"github.com/playmine/playmine/scrape/spotify"
)

const spotifyTerms = `Spotify's Developer Policy and Terms of May 2025 forbid analyzing its content,
playlists included, training a model on it, and storing it for longer than an
app needs. On a plain reading that covers playmine's reports and store. Both
were revised on 2026-12-08, and this notice has not been checked against the
revision. Read the current text: https://developer.spotify.com/policy
The app is yours, so you accept those terms, and Spotify can revoke your access.
playmine is not endorsed by Spotify.`

const loginPrompt = `%s

To continue, open this URL in a browser and grant access:

  %s

If the browser is on another machine, it is redirected to a page that does not load.
Paste that page's URL here, and press Enter.
`

const loginTimeout = 15 * time.Minute

// Login authorizes the app for a Spotify user, and saves the refresh token. It receives the callback URL on a
// loopback port, or as a line of stdin.
func (j *Job) Login(ctx context.Context, settings configs.Login, stdin io.Reader, stdout io.Writer) error {
	login, err := dataset.LoadSpotifyLogin(j.Settings, dataset.NewNetwork(j.Settings, j.Logger))
	if err != nil && !errors.Is(err, disk.ErrCorrupt) { // A corrupt token file is about to be replaced or deleted.
		return err
	}
	if settings.Forget {
		return j.deleteLogin(login)
	}
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", settings.Port))
	if err != nil {
		// With PKCE, Spotify accepts any port for a registered loopback URI.
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	authorization, err := login.BeginAuthorization("http://" + listener.Addr().String() + "/callback")
	if err != nil {
		return err
	}
	fmt.Fprintf(stdout, loginPrompt, spotifyTerms, authorization.URL)
	if err := waitForCallback(ctx, authorization, listener, stdin, stdout); err != nil {
		return err
	}
	_, err = fmt.Fprintf(stdout, "Logged in until %s. The token is in %s.\nNext: pipeline doctor\n",
		login.Expiry().Format(time.DateOnly), login.GetCredentials().TokenFile)
	return err
}

func (j *Job) deleteLogin(login *spotify.Login) error {
	existed, err := login.DeleteToken()
	switch {
	case err != nil:
		return err
	case existed:
		j.Logger.Infof("The login is removed. To delete the fetched data: " +
			"pipeline purge --source spotify store history")
	default:
		j.Logger.Infof("No login was saved.")
	}
	if login.GetCredentials().RefreshToken != "" {
		j.Logger.Warnf("SPOTIFY_REFRESH_TOKEN is still set, and runs will use it")
	}
	return nil
}

// waitForCallback finishes authorization with the first valid callback URL from listener or stdin.
func waitForCallback(
	ctx context.Context, authorization *spotify.AuthorizationRequest, listener net.Listener,
	stdin io.Reader, stdout io.Writer,
) error {
	ctx, cancel := context.WithTimeoutCause(ctx, loginTimeout,
		fmt.Errorf("login timeout: no callback within %v: run pipeline login again", loginTimeout))
	defer cancel()
	redirected, pasted := make(chan string, 1), make(chan string)
	server := &http.Server{ReadHeaderTimeout: time.Minute}
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !authorization.IsCallbackURL(r.RequestURI) {
			http.Error(w, spotify.ErrInvalidCallbackURL.Error(), http.StatusBadRequest)
			return
		}
		fmt.Fprintln(w, "playmine has received Spotify's response. Close this page, and return to the terminal.")
		select {
		case redirected <- r.RequestURI:
		default: // The page was loaded twice.
		}
	})
	go func() { _ = server.Serve(listener) }()
	defer func() {
		shutdownContext, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = server.Shutdown(shutdownContext) // It waits until the browser has received its page.
	}()
	go func() {
		for lines := bufio.NewScanner(stdin); lines.Scan(); {
			select {
			case pasted <- lines.Text():
			case <-ctx.Done():
				return
			}
		}
	}()
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case callbackURL := <-redirected:
			return authorization.Finish(ctx, callbackURL, time.Now())
		case callbackURL := <-pasted:
			if authorization.IsCallbackURL(callbackURL) {
				return authorization.Finish(ctx, callbackURL, time.Now())
			}
			if strings.TrimSpace(callbackURL) != "" {
				fmt.Fprintf(stdout, "Try again: %v.\n", spotify.ErrInvalidCallbackURL)
			}
		}
	}
}
