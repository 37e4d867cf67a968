package scrape

import (
	"maps"
	"sync"
)

// RequestCounter counts the requests that clients send, including retries, and can limit their total.
// The zero value has no limit. It is safe for concurrent use.
type RequestCounter struct {
	mutex           sync.Mutex
	countsByService map[string]int
	total, limit    int
}

// SetLimit limits the total of the requests to all services, including those already sent. Zero removes the limit.
func (c *RequestCounter) SetLimit(limit int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.limit = limit
}

// Counts returns the number of requests sent so far, by service.
func (c *RequestCounter) Counts() map[string]int {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	counts := map[string]int{}
	maps.Copy(counts, c.countsByService)
	return counts
}

// AcquireRequest counts one request to service. It returns [ErrRequestLimit] if the request must not be sent.
func (c *RequestCounter) AcquireRequest(service string) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.limit > 0 && c.total >= c.limit {
		return ErrRequestLimit
	}
	if c.countsByService == nil {
		c.countsByService = map[string]int{}
	}
	c.countsByService[service]++
	c.total++
	return nil
}
