package httpclient

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/playmine/playmine/internal/disk"
	"github.com/playmine/playmine/scrape"
)

// maxQuotaDuration limits the effect of a wrong header or clock. Spotify's longest reported quota lasts a day.
const maxQuotaDuration = 7 * 24 * time.Hour

var quotaFormat = disk.Format{Name: "playmine-quota", Version: 1}

// quotaFile is the stored form of one service's quotas.
type quotaFile struct {
	ResumeAt time.Time `json:"resume_at"` // When all of them have ended.
	// Endpoints holds the end of each endpoint's quota. If it is empty, ResumeAt applies to the whole service.
	Endpoints map[string]time.Time `json:"endpoints,omitempty"`
}

func getQuotaPath(directory, service string) string { return filepath.Join(directory, service+".json") }

// LoadQuotas returns the unexpired quotas of service that are saved in directory, sorted by endpoint.
func LoadQuotas(directory, service string) ([]*scrape.QuotaError, error) {
	saved, err := disk.ReadJSON[quotaFile](getQuotaPath(directory, service), quotaFormat)
	if errors.Is(err, os.ErrNotExist) || errors.Is(err, disk.ErrCorrupt) {
		return nil, nil
	}
	if err != nil || time.Until(saved.ResumeAt) <= 0 {
		return nil, err
	}
	if len(saved.Endpoints) == 0 {
		saved.Endpoints = map[string]time.Time{"": saved.ResumeAt}
	}
	var quotas []*scrape.QuotaError
	for _, endpoint := range slices.Sorted(maps.Keys(saved.Endpoints)) {
		resumeAt := saved.Endpoints[endpoint]
		remainder := time.Until(resumeAt)
		if remainder > 0 && remainder <= maxQuotaDuration {
			quotas = append(quotas, &scrape.QuotaError{Service: service, Endpoint: endpoint, ResumeAt: resumeAt})
		}
	}
	return quotas, nil
}

// quotaTracker holds the times before which a service must not be sent a request.
type quotaTracker struct {
	service string
	network scrape.Network

	mutex         sync.Mutex
	retryAfterEnd time.Time
	// The maps are keyed by endpoint, where "" is the whole service.
	resumeAt   map[string]time.Time
	shouldWait map[string]bool // Set for a saved quota that is short enough to wait for.
}

func newQuotaTracker(service string, network scrape.Network) (*quotaTracker, error) {
	tracker := &quotaTracker{
		service: service, network: network, resumeAt: map[string]time.Time{}, shouldWait: map[string]bool{},
	}
	if network.QuotaDirectory == "" {
		return tracker, nil
	}
	quotas, err := LoadQuotas(network.QuotaDirectory, service)
	for _, quota := range quotas {
		tracker.resumeAt[quota.Endpoint] = quota.ResumeAt
		tracker.shouldWait[quota.Endpoint] = time.Until(quota.ResumeAt) <= max(network.MaxQuotaWait, maxRetryAfter)
	}
	return tracker, err
}

// recordQuota saves a new quota of endpoint, and returns it as an error.
func (t *quotaTracker) recordQuota(endpoint string, duration time.Duration) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	quota := &scrape.QuotaError{Service: t.service, Endpoint: endpoint, ResumeAt: time.Now().Add(duration)}
	maps.DeleteFunc(t.resumeAt, func(_ string, resumeAt time.Time) bool { return time.Until(resumeAt) <= 0 })
	t.resumeAt[endpoint], t.shouldWait[endpoint] = quota.ResumeAt.UTC(), false
	if t.network.QuotaDirectory == "" {
		return quota
	}
	file := quotaFile{ResumeAt: slices.MaxFunc(slices.Collect(maps.Values(t.resumeAt)), time.Time.Compare)}
	if endpoint != "" || len(t.resumeAt) > 1 {
		file.Endpoints = t.resumeAt
	}
	if err := disk.WriteJSON(getQuotaPath(t.network.QuotaDirectory, t.service), quotaFormat, file); err != nil {
		return err
	}
	return quota
}

// applyRetryAfter delays every request to the service by delay from now.
func (t *quotaTracker) applyRetryAfter(delay time.Duration) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if delay > time.Until(t.retryAfterEnd) {
		t.retryAfterEnd = time.Now().Add(delay)
	}
}

// getDelay returns how long a request to endpoint must wait, or a QuotaError if it must fail.
func (t *quotaTracker) getDelay(endpoint string) (time.Duration, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	delay := time.Until(t.retryAfterEnd)
	for _, key := range []string{endpoint, ""} {
		remainder := time.Until(t.resumeAt[key])
		if remainder > 0 && !t.shouldWait[key] {
			return 0, &scrape.QuotaError{Service: t.service, Endpoint: key, ResumeAt: t.resumeAt[key]}
		}
		delay = max(delay, remainder)
	}
	return delay, nil
}

// waitForQuota blocks until a request to endpoint may be sent, or returns a QuotaError.
func (t *quotaTracker) waitForQuota(ctx context.Context, endpoint string) error {
	for {
		delay, err := t.getDelay(endpoint)
		if delay <= 0 {
			return err
		}
		t.network.Log("waiting %v for the quota or rate limit of %s", delay.Round(time.Second), t.service)
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
