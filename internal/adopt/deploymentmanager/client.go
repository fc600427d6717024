package deploymentmanager

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/value"
)

// apiRoot is of v2, the one version that Google promises until the end.
const apiRoot = "https://deploymentmanager.googleapis.com/deploymentmanager/v2/"

// client calls Deployment Manager about one deployment. It follows no link in a reply.
type client struct {
	host          google.Host
	project, name string
}

func (c client) fullName() resname.Name {
	return resname.Name{Service: "deploymentmanager", Segments: []string{"projects", c.project, "global", "deployments", c.name}}
}

func (c client) url(below ...string) string {
	return apiRoot + resname.Join(append(c.fullName().Segments, below...))
}

func (c client) get(ctx context.Context, address string) (value.Value, error) {
	return c.host.Client().Retry(ctx, transport.Request{Verb: http.MethodGet, URL: address}, c.host.Retrying(nil))
}

// deployment reads it. The result is null if there is none.
func (c client) deployment(ctx context.Context) (deployment, error) {
	read, err := c.get(ctx, c.url())
	if err == nil || transport.Code(err) == http.StatusNotFound {
		return deployment{read}, nil
	}
	return deployment{}, google.Advise(err)
}

// settled is deployment, once any deletion that is under way has ended.
func (c client) settled(ctx context.Context) (deployment, error) {
	for pace := c.host.Polling(0); ; {
		d, err := c.deployment(ctx)
		if err != nil || !d.beingDeleted() {
			return d, err
		}
		if err := pace.Pause(ctx); err != nil {
			return d, err
		}
	}
}

func (c client) resources(ctx context.Context, d deployment) ([]resource, error) {
	var manifest value.Value
	if link := d.Get("manifest").Text(); link != "" {
		var err error
		if manifest, err = c.get(ctx, c.url("manifests", path.Base(link))); err != nil {
			return nil, google.Advise(err)
		}
	}
	pages, err := c.host.Pages(ctx, transport.Request{Verb: http.MethodGet, URL: c.url("resources")})
	if err != nil {
		return nil, google.Advise(err)
	}
	if !pages[len(pages)-1].Get("nextPageToken").IsZero() {
		return nil, errors.New("the list of the deployment's resources goes round in a circle")
	}
	var entries []value.Value
	for _, page := range pages {
		entries = append(entries, page.Get("resources").Items()...)
	}
	return readResources(entries, manifest.Get("expandedConfig").Text())
}

// abandon deletes the deployment and keeps its resources. The call takes no fingerprint,
// so each try comes straight after a read that finds the deployment as it was checked.
func (c client) abandon(ctx context.Context, checked deployment) error {
	req := transport.Request{Verb: http.MethodDelete, URL: c.url(), Query: url.Values{"deletePolicy": {"ABANDON"}}}
	var sent, accepted bool
	for backoff := c.host.Retrying(nil); ; sent = true {
		now, err := c.settled(ctx)
		switch {
		case err != nil || now.IsNull() && sent:
			return err
		case now.IsNull():
			return &diag.Error{
				Cause: errors.New("someone else has deleted the deployment, perhaps with its resources"),
				Next:  "run `purlin preview` to see whether any is gone",
			}
		case accepted:
			failure := transport.NewError("the deployment is still there", 0, now.Get("operation", "error"))
			return &diag.Error{Cause: errors.New(strings.TrimSuffix(failure.Error(), ": ")), Next: "run this again"}
		}
		if err := checked.checkSame(now); err != nil {
			return err
		}
		operation, err := c.host.Client().Do(ctx, req)
		accepted = err == nil
		if accepted {
			err = c.await(ctx, operation)
		} else if transport.Transient(err) {
			err = backoff.After(ctx, err)
		}
		if err != nil {
			return google.Advise(err)
		}
	}
}

// await polls an operation until it has ended, well or badly.
func (c client) await(ctx context.Context, operation value.Value) (err error) {
	address := apiRoot + resname.Join([]string{"projects", c.project, "global", "operations", operation.Get("name").Text()})
	for pace := c.host.Polling(0); err == nil && operation.Get("status").Text() != "DONE"; {
		if err := pace.Pause(ctx); err != nil {
			return err
		}
		operation, err = c.get(ctx, address)
	}
	return err
}
