package transport

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"
)

// outage is a network that is down for a stretch of the time that pauses add up to.
type outage struct{ now, from, until time.Duration }

func (o *outage) RoundTrip(*http.Request) (*http.Response, error) {
	if o.now >= o.from && o.now < o.until {
		return nil, &net.OpError{Op: "dial", Err: errors.New("no such host")}
	}
	return httptest.NewRecorder().Result(), nil
}

func (o *outage) sleep(_ context.Context, d time.Duration) error {
	o.now += d
	return nil
}

func TestAnOutageIsWaitedOutOnceTheServerHasAnswered(t *testing.T) {
	for name, c := range map[string]struct {
		outage   outage
		deadline time.Duration
		passes   bool
	}{
		"a wrong address fails at once":      {outage{from: 0, until: time.Minute}, time.Hour, false},
		"in a step, until its deadline":      {outage{from: 1, until: 40 * time.Minute}, time.Hour, true},
		"in a step, and no longer":           {outage{from: 1, until: 2 * time.Hour}, time.Hour, false},
		"in a plan, for the usual time":      {outage{from: 1, until: 4 * time.Minute}, 0, true},
		"in a plan, and no longer than that": {outage{from: 1, until: 6 * time.Minute}, 0, false},
	} {
		t.Run(name, func(t *testing.T) {
			ctx := t.Context()
			if c.deadline > 0 {
				var cancel func()
				ctx, cancel = context.WithTimeout(ctx, c.deadline)
				defer cancel()
			}
			client := Client{HTTP: NewHTTP(&c.outage), Limits: new(Limits)}
			req := Request{Verb: http.MethodPost, URL: "https://api.test/v1/x"}
			_, _ = client.Do(ctx, req) // answered, unless the outage is from the start
			c.outage.now++
			_, err := client.Retry(ctx, req, &Backoff{First: time.Second, Longest: 20 * time.Second, Budget: 5 * time.Minute, Sleep: c.outage.sleep})
			if (err == nil) != c.passes {
				t.Errorf("got %v after %s", err, c.outage.now)
			}
		})
	}
}
