package servicetest

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/playmine/playmine/internal/faultserver"
	"github.com/playmine/playmine/scrape"
)

// Mode is one version of Spotify's API.
type Mode string

// The modes.
const (
	Old       Mode = "old"        // "tracks" and "track", with audio features.
	OwnerOnly Mode = "owner-only" // "items" and "item", for the user's own playlists alone.
	December  Mode = "december"   // Both names, for any user's playlists.
)

// QuotaWait is the Retry-After of a quota.
const QuotaWait = 19056 * time.Second

// Spotify is a mock of the Web API below /v1/, and of the accounts service at the root. It fails the test on a request
// to an unknown path, or on one that is sent before a Retry-After has ended.
type Spotify struct {
	*faultserver.Server
	*World
	Mode Mode

	Quota         map[string]int // The remaining units, by first path segment. A missing key has no limit.
	Throttle      int            // The number of requests that get a 429 with a short Retry-After.
	Rotates       bool           // A refresh token is valid only once.
	DeniesConsent bool           // The user does not consent.
	NoPremium     bool
	NotAdded      bool // The user is not on the app's allowlist.

	t          testing.TB
	grants     map[string]grant
	tokenCount int
	notBefore  map[string]time.Time // By quota group; "" applies to all.
}

// NewSpotify starts the service.
func NewSpotify(t testing.TB, world *World, mode Mode) *Spotify {
	s := &Spotify{World: world, Mode: mode, t: t, notBefore: map[string]time.Time{}}
	s.grants = map[string]grant{"refresh " + RefreshToken: {expiresAt: time.Now().AddDate(0, 6, 0)}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /authorize", s.serveAuthorize)
	mux.HandleFunc("POST /api/token", s.serveToken)
	for path, serve := range map[string]endpoint{
		"search": s.serveSearch, "artists/{id}": s.serveArtist, "audio-features": s.serveFeatures,
		"me/playlists": s.serveUserPlaylists, "playlists/{id}": s.servePlaylist,
		"playlists/{id}/{list}": s.serveEntries,
	} {
		mux.Handle("GET /v1/"+path, s.wrapEndpoint(serve))
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("Spotify has no %s %s", r.Method, r.URL)
		http.NotFound(w, r)
	})
	s.Server = world.startServer(t, mux)
	return s
}

// endpoint returns a status, and the body of a 200 or the message of an error.
type endpoint func(r *http.Request, isUser bool) (int, any)

func (s *Spotify) wrapEndpoint(serve endpoint) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if s.now().Before(s.notBefore[""]) || s.now().Before(s.notBefore[getQuotaGroup(r)]) {
			s.t.Errorf("%s was sent before Retry-After ended", r.URL)
		}
		g, valid := s.findGrant("access", strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
		status, body := http.StatusUnauthorized, any("Expired: "+r.Header.Get("Authorization"))
		switch {
		case !valid:
		case s.NoPremium:
			http.Error(w, "Active premium subscription required for the owner of the app.", http.StatusForbidden)
			return
		case s.NotAdded:
			http.Error(w, "Check settings on developer.spotify.com/dashboard", http.StatusForbidden)
			return
		case s.applyLimits(w, r):
			return
		default:
			status, body = serve(r, g.isUser)
		}
		if status == http.StatusOK {
			filter, _ := parseFields(r.FormValue("fields"))
			body = filter.apply(body)
		} else {
			body = object{"error": object{"status": status, "message": body}}
		}
		faultserver.WriteJSON(w, status, body)
	}
}

func getQuotaGroup(r *http.Request) string { return strings.Split(r.URL.Path, "/")[2] }

// applyLimits sends a 429 and returns true if the request exceeds the rate limit or the quota of its group.
func (s *Spotify) applyLimits(w http.ResponseWriter, r *http.Request) bool {
	group, cost := getQuotaGroup(r), 1+strings.Count(r.FormValue("ids"), ",")
	wait, body := time.Second, "Too many requests"
	remaining, isLimited := s.Quota[group]
	switch {
	case s.Throttle > 0:
		s.Throttle--
		group = ""
	case !isLimited:
		return false
	case remaining >= cost:
		s.Quota[group] -= cost
		return false
	default:
		wait, body = QuotaWait, `{"error":{"status":429,"message":"Too many requests","reason":"QUOTA_EXCEEDED"}}`
	}
	s.notBefore[group] = s.now().Add(wait)
	faultserver.Respond(http.StatusTooManyRequests, int(wait.Seconds()), body)(w, r, nil)
	return true
}

func buildSpotifyPage[T any](
	r *http.Request, path string, list []T, defaultLimit, maxLimit int, render func(T) any,
) (int, any) {
	offset, limit := getQueryInt(r, "offset", 0), getQueryInt(r, "limit", defaultLimit)
	if limit < 1 || limit > maxLimit {
		return http.StatusBadRequest, "Invalid limit"
	}
	page := object{
		"items":  renderPage(list, offset, limit, render),
		"offset": offset, "limit": limit, "total": len(list), "next": nil,
	}
	if offset+limit < len(list) {
		page["next"] = buildPageURL(r, path, "offset", offset+limit)
	}
	return http.StatusOK, page
}

func (s *Spotify) serveSearch(r *http.Request, _ bool) (status int, page any) {
	if getQueryInt(r, "offset", 0)+getQueryInt(r, "limit", 5) > 1000 {
		return http.StatusBadRequest, "Invalid offset"
	}
	if r.FormValue("type") == "artist" {
		status, page = buildSpotifyPage(r, r.URL.Path, s.Artists, 5, 10, s.renderArtist)
	} else {
		status, page = buildSpotifyPage(r, r.URL.Path, s.findPlaylists(r), 5, 10, s.renderPlaylist)
	}
	if status != http.StatusOK {
		return status, page
	}
	return status, object{r.FormValue("type") + "s": page}
}

func (s *Spotify) serveArtist(r *http.Request, _ bool) (int, any) {
	if i := slices.IndexFunc(s.Artists, func(a scrape.Artist) bool { return a.ID == r.PathValue("id") }); i >= 0 {
		return http.StatusOK, s.renderArtist(s.Artists[i])
	}
	return http.StatusNotFound, "Resource not found"
}

func (s *Spotify) serveFeatures(r *http.Request, _ bool) (int, any) {
	ids := strings.Split(r.FormValue("ids"), ",")
	switch {
	case s.Mode != Old:
		return http.StatusForbidden, nil
	case len(ids) > 100:
		return http.StatusBadRequest, "Too many ids requested"
	}
	return http.StatusOK, object{"audio_features": renderPage(ids, 0, len(ids), func(id string) any {
		if t := s.getTracksByID()[id]; t != nil && t.Features != nil {
			return addFeatures(object{"id": id}, t.Features)
		}
		return nil
	})}
}

func (s *Spotify) serveUserPlaylists(r *http.Request, isUser bool) (int, any) {
	if !isUser {
		return http.StatusUnauthorized, "Valid user authentication required"
	}
	own := slices.DeleteFunc(slices.Clone(s.Playlists), func(p *Playlist) bool { return !p.Own })
	return buildSpotifyPage(r, r.URL.Path, append(own, nil), 20, 50, s.renderPlaylist)
}

func (s *Spotify) findVisiblePlaylist(r *http.Request) *Playlist {
	n, _ := strconv.Atoi(r.PathValue("id")[4:])
	if n < 1 || n > len(s.Playlists) {
		return nil
	}
	if p := s.Playlists[n-1]; (p.Own || !p.Private) && (s.Mode == Old || !p.Editorial) {
		return p
	}
	return nil
}

func (s *Spotify) getListName() string {
	if s.Mode == Old {
		return "tracks"
	}
	return "items"
}

// checkAccess returns the status and message of a request for the entries of p.
func (s *Spotify) checkAccess(p *Playlist, isUser bool) (int, any) {
	switch {
	case p == nil:
		return http.StatusNotFound, "Resource not found"
	case s.Mode != Old && !isUser:
		return http.StatusUnauthorized, "Valid user authentication required"
	case s.Mode == OwnerOnly && !p.Own:
		return http.StatusForbidden, "Forbidden"
	}
	return http.StatusOK, nil
}

func (s *Spotify) servePlaylist(r *http.Request, isUser bool) (int, any) {
	p := s.findVisiblePlaylist(r)
	status, message := s.checkAccess(p, isUser)
	if p == nil {
		return status, message
	}
	result := s.renderPlaylist(p).(object)
	delete(result, s.getListName())
	result["followers"] = object{"total": p.Followers}
	if status == http.StatusOK {
		path := fmt.Sprint(r.URL.Path, "/", s.getListName())
		_, result[s.getListName()] = buildSpotifyPage(r, path, p.Entries, 100, 100, s.renderEntry)
	}
	return http.StatusOK, result
}

func (s *Spotify) serveEntries(r *http.Request, isUser bool) (int, any) {
	p := s.findVisiblePlaylist(r)
	if status, message := s.checkAccess(p, isUser); status != http.StatusOK {
		return status, message
	}
	if r.PathValue("list") != s.getListName() {
		return http.StatusForbidden, "Forbidden"
	}
	return buildSpotifyPage(r, r.URL.Path, p.Entries, 20, 50, s.renderEntry)
}
