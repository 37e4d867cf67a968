package httpclient_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/faultserver"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/httpclient"
)

// fixture is an in-memory server that echoes the User-Agent, and a client of it.
type fixture struct {
	t       *testing.T
	ctx     context.Context
	server  *faultserver.Server
	service httpclient.Service
	network scrape.Network
	client  *httpclient.Client
}

// runWithFixture runs test on synctest's fake clock.
func runWithFixture(t *testing.T, test func(t *testing.T, f *fixture)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		server := faultserver.NewInMemory(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			faultserver.WriteJSON(w, http.StatusOK, map[string]string{"agent": r.UserAgent()})
		}))
		f := &fixture{
			t: t, ctx: httpclient.WithTransport(t.Context(), server.Transport), server: server,
			service: httpclient.Service{Name: "test", URL: server.URL + "/v1", DefaultRate: 2, HasEndpointQuotas: true},
			network: scrape.Network{RequestCounter: new(scrape.RequestCounter), QuotaDirectory: t.TempDir()},
		}
		f.recreateClient()
		test(t, f)
	})
}

// recreateClient replaces the client, as a new process would.
func (f *fixture) recreateClient() {
	client, err := httpclient.New(f.service, f.network)
	if err != nil {
		f.t.Fatal(err)
	}
	f.client = client
}

func (f *fixture) get(path string) error {
	var response map[string]string
	if err := f.client.Get(f.ctx, path, nil, &response); err != nil {
		return err
	}
	if !strings.HasPrefix(response["agent"], "playmine/") {
		return fmt.Errorf("got the User-Agent %q, expected playmine/VERSION", response["agent"])
	}
	return nil
}

// assertGet requests path, and checks the error and the total number of requests that the server has received.
func (f *fixture) assertGet(path string, expectedError error, expectedRequestCount int) {
	f.t.Helper()
	err := f.get(path)
	requestCount := len(f.server.Requests(""))
	if !errors.Is(err, expectedError) || requestCount != expectedRequestCount {
		f.t.Errorf("GET %s: got %v after %d requests, expected %v after %d",
			path, err, requestCount, expectedError, expectedRequestCount)
	}
}

func TestTransientFaultsAreRetriedAndCounted(t *testing.T) {
	for name, fault := range faultserver.TransientFaults() {
		t.Run(name, func(t *testing.T) {
			runWithFixture(t, func(t *testing.T, f *fixture) {
				f.server.Inject("", 0, 1, fault)
				f.assertGet("search", nil, 2)
				if count := f.network.RequestCounter.Counts()["test"]; count != 2 {
					t.Errorf("counted %d requests, expected 2", count)
				}
			})
		})
	}
}

func TestPersistentFaultsAreClassified(t *testing.T) {
	for _, test := range []struct {
		fault        faultserver.Fault
		expected     error
		requestCount int
	}{
		{faultserver.Respond(400, 0, ""), scrape.ErrInvalidRequest, 1},
		{faultserver.Respond(403, 0, ""), scrape.ErrDenied, 1},
		{faultserver.Respond(404, 7200, ""), scrape.ErrNotFound, 1},
		{faultserver.Respond(451, 0, ""), scrape.ErrPermanent, 1},
		{faultserver.Respond(500, 0, ""), scrape.ErrUnavailable, httpclient.MaxAttempts},
		{faultserver.Stall, scrape.ErrUnreachable, httpclient.MaxAttempts},
		{faultserver.Respond(429, 0, ""), scrape.ErrQuota, 7},
		{faultserver.Respond(429, 59, ""), scrape.ErrQuota, httpclient.MaxAttempts},
		{faultserver.Respond(429, 19056, ""), errkind.ErrTemporary, 1},
		{faultserver.Respond(503, 3600, ""), scrape.ErrQuota, 1},
	} {
		runWithFixture(t, func(_ *testing.T, f *fixture) {
			f.server.Inject("", 0, 99, test.fault)
			f.assertGet("search", test.expected, test.requestCount)
		})
	}
}

func TestBackoffWithoutRetryAfterLastsOneMinute(t *testing.T) {
	for _, rate := range []float64{0.5, 2, 8, 1e5} {
		runWithFixture(t, func(t *testing.T, f *fixture) {
			f.network.Rate = rate
			f.recreateClient()
			windowEnd := time.Now().Add(59 * time.Second)
			f.server.Inject("", 0, 99, func(w http.ResponseWriter, r *http.Request, service http.Handler) {
				if time.Now().Before(windowEnd) {
					w.WriteHeader(http.StatusTooManyRequests)
					return
				}
				service.ServeHTTP(w, r)
			})
			if err := f.get("search"); err != nil {
				t.Errorf("at %v requests per second: %v", rate, err)
			}
		})
	}
}

func TestQuotaBlocksOnlyItsEndpoint(t *testing.T) {
	runWithFixture(t, func(_ *testing.T, f *fixture) {
		f.server.Inject("search", 0, 1, faultserver.Respond(429, 7200, ""))
		f.server.Inject("artists", 0, 1, faultserver.Respond(429, 86400, ""))
		f.assertGet("search", scrape.ErrQuota, 1)
		f.assertGet("search", scrape.ErrQuota, 1)
		f.assertGet("playlists/1", nil, 2)
		f.recreateClient()
		f.assertGet("artists/1", scrape.ErrQuota, 3)
		f.recreateClient()
		f.assertGet("search", scrape.ErrQuota, 3)
		f.assertGet("playlists/1/items", nil, 4)
		time.Sleep(2 * time.Hour)
		f.assertGet("search", nil, 5)
		f.assertGet("artists/2", scrape.ErrQuota, 5)
	})
}

func TestShortRemainderOfSavedQuotaIsAwaited(t *testing.T) {
	for _, test := range []struct {
		remainder, maxQuotaWait time.Duration
		expected                error
		requestCount            int
	}{
		{3 * time.Second, 0, nil, 1},
		{61 * time.Second, 0, scrape.ErrQuota, 0},
		{59 * time.Minute, time.Hour, nil, 1},
		{61 * time.Minute, time.Hour, scrape.ErrQuota, 0},
	} {
		runWithFixture(t, func(t *testing.T, f *fixture) {
			resumeAt := time.Now().Add(test.remainder)
			// A file without "endpoints" applies to the whole service.
			content := fmt.Sprintf(`{"format":"playmine-quota","version":1,"resume_at":%q}`,
				resumeAt.Format(time.RFC3339))
			err := os.WriteFile(filepath.Join(f.network.QuotaDirectory, "test.json"), []byte(content), 0o600)
			if err != nil {
				t.Fatal(err)
			}
			f.network.MaxQuotaWait = test.maxQuotaWait
			f.recreateClient()
			f.assertGet("search", test.expected, test.requestCount)
			if isEarly := time.Now().Before(resumeAt); isEarly != (test.expected != nil) {
				t.Errorf("%+v: returned at %v", test, time.Now())
			}
		})
	}
}

func TestUserAgentHasContact(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f *fixture) {
		f.network.Contact = "user@example.com"
		f.recreateClient()
		var response map[string]string
		err := f.client.Get(f.ctx, "search", nil, &response)
		if err != nil || !strings.HasSuffix(response["agent"], " (user@example.com)") {
			t.Errorf("got %v, %v", response, err)
		}
	})
}

func TestShortQuotaResponseIsRetried(t *testing.T) {
	runWithFixture(t, func(_ *testing.T, f *fixture) {
		f.service.ClassifyResponse = func(body []byte, result *httpclient.Error) {
			if string(body) == "quota" {
				result.Kind = scrape.ErrQuota
			}
		}
		f.recreateClient()
		f.server.Inject("", 0, 1, faultserver.Respond(429, 3, "quota"))
		f.assertGet("search", nil, 2)
		f.server.Inject("", 0, 1, faultserver.Respond(429, 0, "quota"))
		f.assertGet("search", scrape.ErrQuota, 3)
	})
}

func TestRetriesCountTowardRequestLimit(t *testing.T) {
	runWithFixture(t, func(_ *testing.T, f *fixture) {
		f.network.RequestCounter.SetLimit(2)
		f.server.Inject("", 0, 99, faultserver.Respond(500, 0, ""))
		f.assertGet("search", scrape.ErrRequestLimit, 2)
	})
}

func TestOtherHostsAreNotContacted(t *testing.T) {
	other := faultserver.New(t, http.NotFoundHandler())
	server := faultserver.New(t, http.RedirectHandler(other.URL, http.StatusFound))
	client, err := httpclient.New(httpclient.Service{Name: "test", URL: server.URL, DefaultRate: 1e4}, scrape.Network{})
	if err != nil {
		t.Fatal(err)
	}
	for _, url := range []string{server.URL, other.URL} {
		if response, err := (&http.Client{Transport: client}).Get(url); err == nil {
			t.Errorf("%s: expected an error (close: %v)", url, response.Body.Close())
		}
	}
	if requests := other.Requests(""); len(requests) > 0 {
		t.Errorf("the other server received %v", requests)
	}
}

func TestCancellationEndsBackoff(t *testing.T) {
	runWithFixture(t, func(_ *testing.T, f *fixture) {
		ctx, cancel := context.WithCancel(f.ctx)
		f.ctx = ctx
		time.AfterFunc(10*time.Second, cancel)
		f.server.Inject("", 0, 1, faultserver.Respond(429, 59, ""))
		f.assertGet("search", context.Canceled, 1)
	})
}

func TestEchoedTokenIsRedacted(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f *fixture) {
		f.service.ClassifyResponse = func(body []byte, result *httpclient.Error) { result.Message = string(body) }
		f.recreateClient()
		f.server.Inject("", 0, 1, faultserver.Respond(401, 0, "bad token s3cret"))
		request, _ := http.NewRequestWithContext(f.ctx, http.MethodGet, f.server.URL, nil)
		request.Header.Set("Authorization", "Bearer s3cret")
		_, err := f.client.RoundTrip(request) //nolint:bodyclose // A failure has no body.
		const expected = `test answered 401 "bad token [token]"`
		if err == nil || err.Error() != expected {
			t.Errorf("got %v, expected %s", err, expected)
		}
	})
}
