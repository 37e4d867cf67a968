package spotify_test

import (
	"errors"
	"net/http"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/servicetest"
	"github.com/playmine/playmine/scrape/spotify"
)

// authorize returns an authorization request, and the URL to which Spotify then redirects the browser.
func authorize(
	t *testing.T, server *servicetest.Spotify, credentials spotify.Credentials,
) (*spotify.AuthorizationRequest, string) {
	t.Helper()
	login, err := spotify.NewLogin(server.URL, credentials, fastNetwork)
	if err != nil {
		t.Fatal(err)
	}
	request, err := login.BeginAuthorization("http://127.0.0.1:8000/callback")
	if err != nil {
		t.Fatal(err)
	}
	browser := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := browser.Get(request.URL)
	if err != nil {
		t.Fatal(err)
	}
	_ = response.Body.Close()
	return request, response.Header.Get("Location")
}

func sendSearch(t *testing.T, server *servicetest.Spotify, credentials spotify.Credentials) error {
	_, err := createClient(t, server, credentials, fastNetwork).Search(t.Context(), "rap", 0)
	return err
}

func TestLoginExpiresAfterSixMonths(t *testing.T) {
	server := servicetest.NewSpotify(t, new(servicetest.World), servicetest.December)
	credentials := createUserCredentials(t)
	credentials.RefreshToken = ""
	request, callbackURL := authorize(t, server, credentials)
	err := request.Finish(t.Context(), strings.Replace(callbackURL, "state=", "state=x", 1), time.Now())
	if !errors.Is(err, spotify.ErrInvalidCallbackURL) {
		t.Errorf("another state: %v", err)
	}
	if err := request.Finish(t.Context(), ` "`+callbackURL+`#_=_" `, time.Now()); err != nil {
		t.Fatal(err)
	}
	err = request.Finish(t.Context(), callbackURL, time.Now())
	if err == nil || !strings.Contains(err.Error(), "used up") {
		t.Errorf("a used code: %v", err)
	}
	info, err := os.Stat(credentials.TokenFile)
	if err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("token file: %v, %v", info, err)
	}

	tokenFileOnly := spotify.Credentials{TokenFile: credentials.TokenFile}
	if err := sendSearch(t, server, tokenFileOnly); err != nil {
		t.Errorf("the saved token alone: %v", err)
	}
	server.Advance(190 * 24 * time.Hour)
	if err := sendSearch(t, server, tokenFileOnly); !errors.Is(err, errkind.ErrInput) {
		t.Errorf("after six months: %v", err)
	}
	if _, err := os.Stat(credentials.TokenFile); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the expired token was not deleted: %v", err)
	}
}

func TestDeniedConsent(t *testing.T) {
	server := servicetest.NewSpotify(t, new(servicetest.World), servicetest.December)
	server.DeniesConsent = true
	request, callbackURL := authorize(t, server, createUserCredentials(t))
	err := request.Finish(t.Context(), callbackURL, time.Now())
	if err == nil || !strings.Contains(err.Error(), "access_denied") {
		t.Errorf("got %v", err)
	}
}

func TestRotatedTokenOverridesSuppliedToken(t *testing.T) {
	server := servicetest.NewSpotify(t, new(servicetest.World), servicetest.December)
	server.Rotates = true
	credentials := createUserCredentials(t)
	var runs sync.WaitGroup
	for range 4 {
		client := createClient(t, server, credentials, fastNetwork)
		runs.Go(func() {
			if _, err := client.Search(t.Context(), "rap", 0); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	credentials.RefreshToken = servicetest.SecretPrefix + "newly given"
	err := sendSearch(t, server, credentials)
	if err == nil || !strings.Contains(err.Error(), "SPOTIFY_REFRESH_TOKEN") {
		t.Errorf("expected the newly supplied token to be used: %v", err)
	}
}

func TestExpiredAccessTokenIsRefreshedOnce(t *testing.T) {
	server := servicetest.NewSpotify(t, new(servicetest.World), servicetest.December)
	client := createClient(t, server, createUserCredentials(t), fastNetwork)
	for range 3 {
		if _, err := client.Search(t.Context(), "rap", 0); err != nil {
			t.Fatal(err)
		}
		server.Advance(40 * time.Minute)
	}
	if requests := server.Requests("/api/token"); len(requests) != 2 {
		t.Errorf("got %q", requests)
	}
}
