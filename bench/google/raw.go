package google

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/purlin-iac/purlin/internal/engine"
)

// raw is the floor: for each object one write, and then the API's wait method, which
// answers the moment that the operation ends. It keeps no state and reads nothing back.
func (c *cloud) raw(ctx context.Context, step Step) error {
	transport := &http.Transport{MaxIdleConnsPerHost: engine.DefaultParallel}
	defer transport.CloseIdleConnections()
	api := rawAPI{
		&http.Client{Transport: transport}, c.server.URL + "/compute.googleapis.com/compute/v1/projects/" + projectID + "/regions/" + region,
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(engine.DefaultParallel)
	for i := range c.graph.Count {
		name := fmt.Sprintf(nameFormat, i)
		group.Go(func() error {
			if step.Name == "destroy" {
				return api.write(ctx, http.MethodDelete, "/nodeTemplates/"+name, "")
			}
			body := fmt.Sprintf(`{"name":%q,"nodeType":%q,"nodeAffinityLabels":{"team":"bench"}}`, name, nodeType)
			return api.write(ctx, http.MethodPost, "/nodeTemplates", body)
		})
	}
	return group.Wait()
}

type rawAPI struct {
	client *http.Client
	root   string
}

type operation struct{ Name, Status string }

func (a rawAPI) write(ctx context.Context, verb, path, body string) error {
	op, err := a.send(ctx, verb, path, body)
	for err == nil && op.Status != "DONE" {
		op, err = a.send(ctx, http.MethodPost, "/operations/"+op.Name+"/wait", "")
	}
	return err
}

func (a rawAPI) send(ctx context.Context, verb, path, body string) (op operation, err error) {
	request, err := http.NewRequestWithContext(ctx, verb, a.root+path, strings.NewReader(body))
	if err != nil {
		return op, err
	}
	response, err := a.client.Do(request)
	if err != nil {
		return op, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err != nil {
		return op, err
	}
	if response.StatusCode != http.StatusOK {
		return op, fmt.Errorf("%s %s: %s", verb, path, reply)
	}
	return op, json.Unmarshal(reply, &op)
}
