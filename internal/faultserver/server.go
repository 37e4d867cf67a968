// Package faultserver runs test HTTP servers that log their requests and inject faults.
package faultserver

import (
	"encoding/json/v2"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// Fault handles a request in place of service, which it may call.
type Fault func(w http.ResponseWriter, r *http.Request, service http.Handler)

// Server is an HTTP server that is closed at the end of its test.
type Server struct {
	URL       string            // Without a trailing slash.
	Transport http.RoundTripper // Required to reach an in-memory server.

	mutex      sync.Mutex
	requests   []string
	injections []*injection
}

type injection struct {
	substring             string
	skipCount, faultCount int
	fault                 Fault
}

// New starts a server on 127.0.0.1.
func New(t testing.TB, service http.Handler) *Server {
	s, server := newServer(t, service)
	server.Start()
	s.URL, s.Transport = server.URL, server.Client().Transport
	return s
}

// NewInMemory starts a server without a socket, for use with [testing/synctest].
func NewInMemory(t testing.TB, service http.Handler) *Server {
	s, server := newServer(t, service)
	s.URL, s.Transport = "http://127.0.0.1:0", server.Client().Transport
	return s
}

func newServer(t testing.TB, service http.Handler) (*Server, *httptest.Server) {
	s := new(Server)
	server := httptest.NewTestServer(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if fault := s.recordRequest(r.URL.RequestURI()); fault != nil {
			fault(w, r, service)
		} else {
			service.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.CloseClientConnections) // It ends a stalled handler, which would block Close.
	return s, server
}

// Inject applies fault to faultCount requests whose URI contains substring, after skipCount such requests.
func (s *Server) Inject(substring string, skipCount, faultCount int, fault Fault) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.injections = append(s.injections, &injection{substring, skipCount, faultCount, fault})
}

// Requests returns the URIs received so far that contain substring.
func (s *Server) Requests(substring string) []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	var matching []string
	for _, uri := range s.requests {
		if strings.Contains(uri, substring) {
			matching = append(matching, uri)
		}
	}
	return matching
}

// Reset clears the request log and the injected faults.
func (s *Server) Reset() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.requests, s.injections = nil, nil
}

// recordRequest logs uri, and returns the fault that applies to it, or nil.
func (s *Server) recordRequest(uri string) (fault Fault) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.requests = append(s.requests, uri)
	for _, candidate := range s.injections {
		switch {
		case !strings.Contains(uri, candidate.substring):
		case candidate.skipCount > 0:
			candidate.skipCount--
		case candidate.faultCount > 0 && fault == nil:
			candidate.faultCount--
			fault = candidate.fault
		}
	}
	return fault
}

// WriteJSON sends value as JSON with the given status.
func WriteJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, value)
}

// Respond returns a fault that sends a fixed response. If retryAfterSeconds is 0, it has no Retry-After header.
func Respond(status, retryAfterSeconds int, body string) Fault {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		if retryAfterSeconds > 0 {
			w.Header().Set("Retry-After", strconv.Itoa(retryAfterSeconds))
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// Truncate sends the first half of the service's response body with status 200.
func Truncate(w http.ResponseWriter, r *http.Request, service http.Handler) {
	recorder := httptest.NewRecorder()
	service.ServeHTTP(recorder, r)
	_, _ = w.Write(recorder.Body.Bytes()[:recorder.Body.Len()/2])
}

// Drop closes the connection in the middle of the response body.
func Drop(w http.ResponseWriter, r *http.Request, service http.Handler) {
	Truncate(w, r, service)
	_ = http.NewResponseController(w).Flush()
	panic(http.ErrAbortHandler)
}

// Stall sends nothing until the client closes the connection.
func Stall(_ http.ResponseWriter, r *http.Request, _ http.Handler) {
	// The server detects a closed connection only after the request body is read.
	_, _ = io.Copy(io.Discard, r.Body)
	<-r.Context().Done()
}

// TransientFaults returns, by name, the faults that one retry resolves. "stall" lasts until the client's timeout.
func TransientFaults() map[string]Fault {
	return map[string]Fault{
		"5xx":       Respond(http.StatusBadGateway, 0, "<html>Bad gateway</html>"),
		"429":       Respond(http.StatusTooManyRequests, 0, "Too many requests"),
		"html":      Respond(http.StatusOK, 0, "<html>Please wait</html>"),
		"truncated": Truncate,
		"dropped":   Drop,
		"stall":     Stall,
	}
}
