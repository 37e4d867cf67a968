package servicetest

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/playmine/playmine/internal/faultserver"
)

// The credentials that the Spotify mock accepts. Every secret and token starts with SecretPrefix.
const (
	SecretPrefix = "hush-"
	ClientID     = "test-app"
	ClientSecret = SecretPrefix + "client"
	RefreshToken = SecretPrefix + "given"
)

// grant is the state of an authorization code or a token.
type grant struct {
	expiresAt           time.Time
	isUser              bool
	challenge, redirect string
}

func (s *Spotify) issueToken(kind string, g grant) string {
	s.tokenCount++
	token := fmt.Sprint(SecretPrefix, kind, "-", s.tokenCount)
	s.grants[kind+" "+token] = g
	return token
}

func (s *Spotify) findGrant(kind, token string) (grant, bool) {
	g := s.grants[kind+" "+token]
	return g, s.now().Before(g.expiresAt)
}

// serveAuthorize simulates the consent page and the user's decision.
func (s *Spotify) serveAuthorize(w http.ResponseWriter, r *http.Request) {
	redirect, err := url.Parse(r.FormValue("redirect_uri"))
	if err != nil || redirect.Hostname() != "127.0.0.1" || redirect.Port() == "" || redirect.Path != "/callback" ||
		r.FormValue("client_id") != ClientID || r.FormValue("response_type") != "code" ||
		r.FormValue("code_challenge_method") != "S256" {
		http.Error(w, "INVALID_CLIENT", http.StatusBadRequest)
		return
	}
	parameters := url.Values{"state": {r.FormValue("state")}}
	if s.DeniesConsent {
		parameters.Set("error", "access_denied")
	} else {
		codeGrant := grant{s.now().Add(10 * time.Minute), true, r.FormValue("code_challenge"), redirect.String()}
		parameters.Set("code", s.issueToken("code", codeGrant))
	}
	http.Redirect(w, r, redirect.String()+"?"+parameters.Encode(), http.StatusFound)
}

func (s *Spotify) serveToken(w http.ResponseWriter, r *http.Request) {
	reject := func(code string) {
		faultserver.WriteJSON(w, http.StatusBadRequest,
			object{"error": code, "error_description": "Refused " + r.PostForm.Encode()})
	}
	id, secret, inHeader := r.BasicAuth()
	if !inHeader {
		id, secret = r.PostFormValue("client_id"), r.PostFormValue("client_secret")
	}
	kind := r.PostFormValue("grant_type")
	if id != ClientID || secret != ClientSecret && (secret != "" || kind == "client_credentials") {
		reject("invalid_client")
		return
	}
	response := object{"token_type": "Bearer", "expires_in": 3600}
	switch kind {
	case "authorization_code":
		code, verifier := r.PostFormValue("code"), sha256.Sum256([]byte(r.PostFormValue("code_verifier")))
		g, valid := s.findGrant("code", code)
		delete(s.grants, "code "+code)
		if !valid || g.redirect != r.PostFormValue("redirect_uri") ||
			g.challenge != base64.RawURLEncoding.EncodeToString(verifier[:]) {
			reject("invalid_grant")
			return
		}
		response["refresh_token"] = s.issueToken("refresh", grant{expiresAt: s.now().AddDate(0, 6, 0)})
	case "refresh_token":
		g, valid := s.findGrant("refresh", r.PostFormValue("refresh_token"))
		if !valid {
			reject("invalid_grant")
			return
		}
		if s.Rotates {
			delete(s.grants, "refresh "+r.PostFormValue("refresh_token"))
			response["refresh_token"] = s.issueToken("refresh", g)
		}
	}
	response["access_token"] = s.issueToken("access",
		grant{expiresAt: s.now().Add(time.Hour), isUser: kind != "client_credentials"})
	faultserver.WriteJSON(w, http.StatusOK, response)
}
