package spotify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"encoding/json/v2"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/httpclient"
)

// Credentials identify the app, and optionally its user.
type Credentials struct {
	ID, Secret, RefreshToken string
	// TokenFile stores the refresh token of a login, or the one that replaces RefreshToken after a rotation.
	TokenFile string
}

// Login obtains OAuth 2.0 access tokens. It is not safe for concurrent use.
type Login struct {
	credentials Credentials
	accounts    *httpclient.Client
	saved       savedToken // Zero if there is none, or if credentials overrides it.
	accessToken *oauth2.Token
}

// NewLogin loads the saved token, and sends no request. accountsURL is the base URL of the accounts service, such as
// https://accounts.spotify.com/.
func NewLogin(accountsURL string, credentials Credentials, network scrape.Network) (*Login, error) {
	accounts, err := httpclient.New(httpclient.Service{
		Name: AccountsService, URL: accountsURL, DefaultRate: defaultRate,
		ClassifyResponse: func(body []byte, result *httpclient.Error) {
			// Only the error code is kept, because error_description could quote a secret.
			var response struct {
				Error string `json:"error"`
			}
			_ = json.Unmarshal(body, &response, scrape.LenientJSON)
			result.Reason, result.Message = response.Error, response.Error
		},
	}, network)
	if err != nil {
		return nil, err
	}
	l := &Login{credentials: credentials, accounts: accounts}
	return l, l.loadToken()
}

// IsSet reports whether any credential is given or saved.
func (l *Login) IsSet() bool {
	return l.credentials.ID != "" || l.credentials.Secret != "" || l.IsUser()
}

// IsUser reports whether the tokens act for a user, and not only for the app.
func (l *Login) IsUser() bool { return l.credentials.RefreshToken != "" || l.saved.RefreshToken != "" }

// Check returns an input error unless the credentials suffice to request a token.
func (l *Login) Check() error {
	switch {
	case !l.IsSet():
		return errkind.NewInputError(
			"no Spotify credentials are set: set SPOTIFY_ID and run pipeline login (docs/scraping.md has the steps)")
	case l.getClientID() == "":
		return errkind.NewInputError(
			"SPOTIFY_ID is not set: give the client id of your Spotify app, in the environment or in .env")
	case !l.IsUser() && l.credentials.Secret == "":
		return errkind.NewInputError("SPOTIFY_ID is set, but nobody is logged in: run pipeline login")
	}
	return nil
}

// Expiry returns when the refresh token expires, or zero if the login date is unknown.
func (l *Login) Expiry() time.Time {
	if l.saved.LoggedIn.IsZero() {
		return time.Time{}
	}
	return l.saved.LoggedIn.AddDate(0, 6, 0)
}

// Access returns a fingerprint of the app and the login that reveals neither.
// Cached denials are valid only for the same fingerprint.
func (l *Login) Access() string {
	return hashToken(fmt.Sprint(l.getClientID(), l.IsUser(), l.saved.LoggedIn.Unix()))[:8]
}

func (l *Login) getClientID() string { return cmp.Or(l.credentials.ID, l.saved.ClientID) }

func (l *Login) buildConfig() *oauth2.Config {
	return &oauth2.Config{ClientID: l.getClientID(), Endpoint: oauth2.Endpoint{
		AuthURL: l.accounts.BuildURL("authorize", nil), TokenURL: l.accounts.BuildURL("api/token", nil),
		AuthStyle: oauth2.AuthStyleInParams,
	}}
}

func (l *Login) withHTTPClient(ctx context.Context) context.Context {
	return context.WithValue(ctx, oauth2.HTTPClient, &http.Client{Transport: l.accounts})
}

func (l *Login) getAccessToken(ctx context.Context, forceRefresh bool) (_ *oauth2.Token, err error) {
	switch {
	case !forceRefresh && l.accessToken.Valid():
	case l.IsUser():
		l.accessToken, err = l.refreshAccessToken(ctx)
	default:
		app := clientcredentials.Config{
			ClientID: l.credentials.ID, ClientSecret: l.credentials.Secret,
			TokenURL: l.buildConfig().Endpoint.TokenURL, AuthStyle: oauth2.AuthStyleInHeader,
		}
		l.accessToken, err = app.Token(l.withHTTPClient(ctx))
	}
	return l.accessToken, classifyTokenError(err)
}

// refreshAccessToken holds the token file's lock, because a rotating refresh token is valid only once and another
// process may be about to use it.
func (l *Login) refreshAccessToken(ctx context.Context) (*oauth2.Token, error) {
	unlock, err := l.lockTokenFile(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := l.loadToken(); err != nil {
		return nil, err
	}
	// Test that the file is writable first: losing a rotated token, as on a full disk, would end the login.
	if l.saved.RefreshToken != "" {
		if err := l.saveToken(l.saved.RefreshToken, l.saved.LoggedIn); err != nil {
			return nil, err
		}
	}
	config, previousToken := l.buildConfig(), cmp.Or(l.saved.RefreshToken, l.credentials.RefreshToken)
	if l.saved.LoggedIn.IsZero() {
		config.ClientSecret = l.credentials.Secret // Only a token that was not issued with PKCE can need it.
	}
	token, err := config.TokenSource(l.withHTTPClient(ctx), &oauth2.Token{RefreshToken: previousToken}).Token()
	switch {
	case isInvalidGrant(err):
		if l.saved.RefreshToken == "" {
			return nil, errkind.NewInputError(
				"SPOTIFY_REFRESH_TOKEN has expired or was revoked: replace it, or run pipeline login")
		}
		_, err = l.DeleteToken()
		return nil, cmp.Or(err,
			errkind.NewInputError("the Spotify login has expired or was revoked: run pipeline login"))
	case err == nil && token.RefreshToken != previousToken:
		err = l.saveToken(token.RefreshToken, l.saved.LoggedIn)
	}
	return token, err
}

// isInvalidGrant reports whether an authorization code or a refresh token was rejected as expired, revoked or used.
func isInvalidGrant(err error) bool {
	failure, ok := errors.AsType[*httpclient.Error](err)
	return ok && failure.Reason == "invalid_grant"
}

// classifyTokenError converts a rejected token request to an input error. The result does not wrap
// [scrape.ErrPermanent], which a crawl would attribute to the playlist being read.
func classifyTokenError(err error) error {
	failure, ok := errors.AsType[*httpclient.Error](err)
	if ok && errors.Is(err, scrape.ErrPermanent) {
		return errkind.NewInputError("%s: check SPOTIFY_ID and SPOTIFY_SECRET against your app's settings",
			failure.Error())
	}
	return httpclient.UnwrapURLError(err)
}
