package cluster

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/purlin-iac/purlin/bench/measure"
)

const (
	inFlight = 32
	// protobuf is the form of reply that costs the server least.
	protobuf = "application/vnd.kubernetes.protobuf"
)

type request struct {
	method, path        string
	contentType, accept string // JSON if empty
	body                []byte
}

func (w workload) send(ctx context.Context, r request, reply io.Writer) error {
	call, err := http.NewRequestWithContext(ctx, r.method, w.cluster.URL()+r.path, bytes.NewReader(r.body))
	if err != nil {
		return err
	}
	call.Header.Set("Content-Type", cmp.Or(r.contentType, "application/json"))
	call.Header.Set("Accept", cmp.Or(r.accept, "application/json"))
	call.Header.Set("Accept-Encoding", "identity")
	response, err := w.cluster.Client().Do(call)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("%s %s: %s", r.method, r.path, response.Status)
	}
	_, err = io.Copy(reply, response.Body)
	return err
}

// rawCreates makes the cheapest requests that do the job. Its creates own no fields, so they are only for reference.
func rawCreates() tool {
	return raw("raw POST", func(w workload, _ int, body []byte) request {
		return request{method: http.MethodPost, path: w.collection() + "?fieldValidation=Ignore", body: body}
	})
}

// rawApplies is the floor for a tool that must own its fields by server-side apply.
func rawApplies() tool {
	return raw("raw apply", func(w workload, i int, body []byte) request {
		return request{
			method: http.MethodPatch, path: w.path(i) + "?fieldManager=raw&fieldValidation=Ignore",
			contentType: "application/apply-patch+yaml", body: body,
		}
	})
}

// raw starts no process and keeps no state. Its requests are made beforehand, its
// connection is open, and it parses no reply.
func raw(name string, creation func(w workload, i int, body []byte) request) tool {
	return tool{name: name, bare: true, prepare: func(_ context.Context, _ *site, w workload) (driver, error) {
		requests := map[step][]request{plan: {{method: http.MethodGet, path: w.collection()}}}
		for i, body := range w.manifests() {
			requests[create] = append(requests[create], creation(w, i, body))
			requests[destroy] = append(requests[destroy], request{method: http.MethodDelete, path: w.path(i)})
		}
		return func(ctx context.Context, step step, _ meter) (measure.Usage, error) {
			start := time.Now()
			err := w.sendAll(ctx, requests[step])
			return measure.Usage{Wall: time.Since(start)}, err
		}, nil
	}}
}

func (w workload) sendAll(ctx context.Context, requests []request) error {
	var taken atomic.Int64
	var senders errgroup.Group
	for range inFlight {
		senders.Go(func() error {
			for i := taken.Add(1) - 1; i < int64(len(requests)); i = taken.Add(1) - 1 {
				r := requests[i]
				r.accept = protobuf
				if err := w.send(ctx, r, io.Discard); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return senders.Wait()
}
