package spotify

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"github.com/playmine/playmine/internal/errkind"
)

// ErrInvalidCallbackURL means that a URL is not the redirect of this authorization request.
var ErrInvalidCallbackURL = errors.New("that is not the URL to which Spotify redirected the browser for this login")

// AuthorizationRequest is one OAuth 2.0 authorization code request with PKCE.
type AuthorizationRequest struct {
	URL string // The consent page, to open in the user's browser.

	login           *Login
	config          *oauth2.Config
	state, verifier string
}

// BeginAuthorization starts a login whose result Spotify sends to redirectURL.
func (l *Login) BeginAuthorization(redirectURL string) (*AuthorizationRequest, error) {
	if l.getClientID() == "" {
		return nil, errkind.NewInputError("SPOTIFY_ID is not set. Create an app at " +
			"https://developer.spotify.com/dashboard " +
			"with the redirect URI http://127.0.0.1:8000/callback, and " +
			"put its client id in the environment or in .env")
	}
	r := &AuthorizationRequest{login: l, config: l.buildConfig(), state: rand.Text()}
	r.verifier = oauth2.GenerateVerifier()
	r.config.RedirectURL = redirectURL
	r.config.Scopes = []string{"playlist-read-private", "playlist-read-collaborative"}
	r.URL = r.config.AuthCodeURL(r.state, oauth2.S256ChallengeOption(r.verifier))
	return r, nil
}

// parseCallbackQuery returns the query parameters of a URL that may have been pasted with quotes around it.
func parseCallbackQuery(callbackURL string) url.Values {
	_, query, _ := strings.Cut(strings.Trim(callbackURL, " \t\r\"'<>"), "?")
	query, _, _ = strings.Cut(query, "#")
	parameters, _ := url.ParseQuery(query)
	return parameters
}

// IsCallbackURL reports whether callbackURL has this request's state, and a code or an error.
func (r *AuthorizationRequest) IsCallbackURL(callbackURL string) bool {
	parameters := parseCallbackQuery(callbackURL)
	return parameters.Get("state") == r.state && (parameters.Has("code") || parameters.Has("error"))
}

// Finish exchanges the code in callbackURL for a refresh token, and saves it with the login time now.
func (r *AuthorizationRequest) Finish(ctx context.Context, callbackURL string, now time.Time) error {
	parameters := parseCallbackQuery(callbackURL)
	switch {
	case !r.IsCallbackURL(callbackURL):
		return ErrInvalidCallbackURL
	case parameters.Has("error"):
		return fmt.Errorf("the login was not granted: Spotify returned %q", parameters.Get("error"))
	}
	token, err := r.config.Exchange(r.login.withHTTPClient(ctx), parameters.Get("code"),
		oauth2.VerifierOption(r.verifier))
	switch {
	case isInvalidGrant(err):
		return errors.New("the code in that URL is used up or expired: run pipeline login again")
	case err != nil:
		return classifyTokenError(err)
	case token.RefreshToken == "":
		return errors.New("the token response has no refresh_token, so the login cannot be saved")
	}
	unlock, err := r.login.lockTokenFile(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return r.login.saveToken(token.RefreshToken, now.UTC().Truncate(time.Second))
}
