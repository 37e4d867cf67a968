package scrape

import "time"

// Network holds the HTTP settings that the service clients of one command share. The zero value is valid.
type Network struct {
	Rate           float64       // Requests per second; 0 selects each service's default.
	Timeout        time.Duration // For one attempt, including its body; 0 selects 20 seconds.
	QuotaDirectory string        // Where an exhausted quota is saved for later processes; "" saves none.
	// MaxQuotaWait is the longest remainder of a saved quota for which a request blocks; a longer one is returned
	// as a [QuotaError]. Values under a minute select a minute.
	MaxQuotaWait time.Duration
	// Contact is a URL or an email address for the User-Agent header; "" selects the project's URL.
	Contact        string
	RequestCounter *RequestCounter                  // Optional.
	Log            func(format string, args ...any) // Optional. It receives a line per attempt, without credentials.
}
