// Package httpclient sends requests to one JSON service, with a rate limit, timeouts, retries with exponential
// backoff and persistent quotas. It never contacts a host other than the configured one.
package httpclient

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"golang.org/x/time/rate"

	"github.com/playmine/playmine/internal/buildinfo"
	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/scrape"
)

const (
	defaultTimeout = 20 * time.Second
	defaultContact = "https://github.com/playmine/playmine"
)

// Service describes a JSON API. Name, URL and DefaultRate are required.
type Service struct {
	Name        string  // Used in messages, request counts and the quota's file name.
	URL         string  // The base URL. Every request has its scheme, host and port.
	DefaultRate float64 // Requests per second, unless [scrape.Network.Rate] is set.
	// HasEndpointQuotas makes a quota apply only to requests with the same first path segment below URL.
	HasEndpointQuotas bool
	// ClassifyResponse receives the body of every response, and may change the classification that its status and
	// headers gave. The response is a success if result.Kind is nil afterward.
	ClassifyResponse func(body []byte, result *Error)
}

// Client sends requests to one service, and is safe for concurrent use. As an [http.RoundTripper] it returns either
// status 200 with a complete JSON body, or an [*Error], a [*scrape.QuotaError], [scrape.ErrRequestLimit] or the
// context's error. It follows no redirect.
type Client struct {
	service Service
	network scrape.Network
	baseURL *url.URL
	limiter *rate.Limiter
	quotas  *quotaTracker
}

// New returns a client for service, and loads its saved quota. It sends no request.
func New(service Service, network scrape.Network) (*Client, error) {
	baseURL, err := url.Parse(strings.TrimRight(service.URL, "/") + "/")
	if err != nil || baseURL.Host == "" || baseURL.Scheme != "http" && baseURL.Scheme != "https" {
		return nil, errkind.NewInputError("the URL of %s must start with https:// or http://, and is %q",
			service.Name, service.URL)
	}
	if strings.ContainsFunc(network.Contact, unicode.IsControl) {
		return nil, errkind.NewInputError("the contact %q must not contain a control character", network.Contact)
	}
	network.Rate = cmp.Or(network.Rate, service.DefaultRate)
	network.Contact = cmp.Or(network.Contact, defaultContact)
	network.Timeout = cmp.Or(network.Timeout, defaultTimeout)
	network.RequestCounter = cmp.Or(network.RequestCounter, new(scrape.RequestCounter))
	if network.Log == nil {
		network.Log = func(string, ...any) {}
	}
	quotas, err := newQuotaTracker(service.Name, network)
	if err != nil {
		return nil, err
	}
	return &Client{service, network, baseURL, rate.NewLimiter(rate.Limit(network.Rate), 1), quotas}, nil
}

// BuildURL returns the URL of a path below the base URL.
func (c *Client) BuildURL(path string, query url.Values) string {
	result := c.baseURL.JoinPath(path)
	result.RawQuery = query.Encode()
	return result.String()
}

// Get requests a path below the base URL, and decodes the response into value.
func (c *Client) Get(ctx context.Context, path string, query url.Values, value any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.BuildURL(path, query), nil)
	if err != nil {
		return err
	}
	response, err := c.RoundTrip(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if err := json.UnmarshalRead(response.Body, value, scrape.LenientJSON); err != nil {
		return c.NewDecodeError(err)
	}
	return nil
}

// NewDecodeError returns the [scrape.ErrUnavailable] for a response that is valid JSON with an unexpected structure.
func (c *Client) NewDecodeError(cause error) error {
	return &Error{
		Service: c.service.Name, Kind: scrape.ErrUnavailable, Status: http.StatusOK,
		bodyDefect: fmt.Sprintf("unexpected JSON: %.200q", cause),
	}
}

// RoundTrip implements [http.RoundTripper].
func (c *Client) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme != c.baseURL.Scheme || request.URL.Host != c.baseURL.Host {
		return nil, fmt.Errorf("host %q is not the configured host of %s", request.URL.Host, c.service.Name)
	}
	request = request.Clone(request.Context())
	request.Header.Set("User-Agent", fmt.Sprintf("playmine/%s (%s)", buildinfo.GetVersion(), c.network.Contact))
	return c.sendWithRetries(request)
}

// WaitForQuota returns the [*scrape.QuotaError] that applies to request, if any. It first waits for the end of a
// Retry-After, or of a saved quota within [scrape.Network.MaxQuotaWait].
func (c *Client) WaitForQuota(request *http.Request) error {
	return c.quotas.waitForQuota(request.Context(), c.getEndpoint(request))
}

// getEndpoint returns the quota group of request, or "" if the service has a single quota.
func (c *Client) getEndpoint(request *http.Request) string {
	if !c.service.HasEndpointQuotas {
		return ""
	}
	endpoint, _, _ := strings.Cut(strings.TrimPrefix(request.URL.Path, c.baseURL.Path), "/")
	return endpoint
}
