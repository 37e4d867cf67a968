// Package spotify reads playlists and audio features from Spotify's Web API, in its schemas from before and after
// February 2026.
package spotify

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"errors"
	"net/http"
	"net/url"
	"regexp"

	"github.com/zmb3/spotify/v2"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/httpclient"
)

// Service is Spotify's name in messages, request counts and directories.
const Service = "spotify"

// AccountsService is the name of the service that issues tokens.
const AccountsService = Service + "-accounts"

const defaultRate = 2 // Requests per second.

// The errors with which Spotify denies every request. They are not [scrape.ErrDenied], which applies to one playlist.
var (
	ErrPremium           = errors.New("the app's owner needs Premium")
	ErrUserNotRegistered = errors.New("the user is not on the app's allowlist")
)

// unregisteredUserPattern matches the reported bodies of the 403 for ErrUserNotRegistered, which is undocumented.
var unregisteredUserPattern = regexp.MustCompile(
	`(?i)not (be )?(registered|approved|added)|allowlist|spotify\.com/dashboard|developer dashboard`)

// Client is a [scrape.Source]. It is not safe for concurrent use.
type Client struct {
	api  *spotify.Client
	http *httpclient.Client

	canReadEditorial     bool // An editorial playlist has been read.
	hiddenEditorialCount int  // The editorial playlists that answered 404.
}

// New returns a client for the API at baseURL, such as https://api.spotify.com/v1/.
func New(baseURL string, login *Login, network scrape.Network) (*Client, error) {
	client, err := httpclient.New(httpclient.Service{
		Name: Service, URL: baseURL, DefaultRate: defaultRate,
		HasEndpointQuotas: true, ClassifyResponse: classifyResponse,
	}, network)
	if err != nil {
		return nil, err
	}
	authorizedClient := &http.Client{Transport: bearerTransport{client, login}}
	api := spotify.New(authorizedClient, spotify.WithBaseURL(client.BuildURL("/", nil)))
	return &Client{api: api, http: client}, nil
}

func classifyResponse(body []byte, result *httpclient.Error) {
	if result.Kind == nil {
		return
	}
	var response struct {
		Error struct {
			Message string `json:"message"`
			Reason  string `json:"reason"`
		} `json:"error"`
	}
	err := json.Unmarshal(body, &response, scrape.LenientJSON)
	result.Message, result.Reason = response.Error.Message, response.Error.Reason
	isForbidden := result.Status == http.StatusForbidden
	if err != nil && isForbidden && !bytes.ContainsAny(body, "<{") {
		result.Message = string(bytes.TrimSpace(body)) // A plain-text body.
	}
	const premiumMessage = "Active premium subscription required"
	switch {
	case result.Reason == "QUOTA_EXCEEDED":
		result.Kind = scrape.ErrQuota
	case bytes.Contains(body, []byte(premiumMessage)):
		result.Kind, result.Message = ErrPremium, premiumMessage+" for the owner of the app"
	case isForbidden && unregisteredUserPattern.MatchString(result.Message):
		result.Kind = ErrUserNotRegistered
	}
}

// bearerTransport adds the access token to a request. After a 401 it refreshes the token and retries once.
type bearerTransport struct {
	client *httpclient.Client
	login  *Login
}

func (t bearerTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	// No token is requested for a request that a quota would block.
	if err := t.client.WaitForQuota(request); err != nil {
		return nil, err
	}
	for _, forceRefresh := range []bool{false, true} {
		token, err := t.login.getAccessToken(request.Context(), forceRefresh)
		if err != nil {
			return nil, err
		}
		request = request.Clone(request.Context())
		token.SetAuthHeader(request)
		response, err := t.client.RoundTrip(request)
		if httpclient.GetStatusCode(err) != http.StatusUnauthorized {
			return response, err
		}
	}
	if !t.login.IsUser() {
		return nil, errkind.NewInputError("Spotify requires a user's login for this request, and SPOTIFY_ID with " +
			"SPOTIFY_SECRET identifies only the app: run pipeline login")
	}
	return nil, errkind.NewInputError("Spotify no longer accepts the login: run pipeline login")
}

// rawPage makes [spotify.Client.NextPage] fetch any URL and keep the body. The library's playlist methods use removed
// paths, and its types reject a whole page for one invalid entry. The embedded type satisfies NextPage's parameter.
type rawPage struct {
	spotify.PlaylistItemPage
	body []byte
}

func (p *rawPage) UnmarshalJSON(body []byte) error {
	p.body = bytes.Clone(body)
	return nil
}

// getJSON requests a path below the base URL, and decodes the response into value.
func (c *Client) getJSON(ctx context.Context, path string, query url.Values, value any) error {
	var page rawPage
	page.Next = c.http.BuildURL(path, query)
	if err := c.api.NextPage(ctx, &page); err != nil {
		return httpclient.UnwrapURLError(err)
	}
	if err := json.Unmarshal(page.body, value, scrape.LenientJSON); err != nil {
		return c.http.NewDecodeError(err)
	}
	return nil
}
