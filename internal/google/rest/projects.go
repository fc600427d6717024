package rest

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"sync"

	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/transport"
)

func (c *Plain) comparer(ctx context.Context, k *model.Kind, at model.Address) model.Comparer {
	return model.NewComparer(k, at, func(project string) (string, error) { return c.projectNumber(ctx, project) })
}

// projectNumber is the settled answer for one project.
type projectNumber struct {
	sync.Mutex
	number string
	err    error
}

func (c *Plain) projectNumber(ctx context.Context, project string) (string, error) {
	if resname.IsNumber(project) {
		return project, nil
	}
	stored, _ := c.projects.LoadOrStore(project, new(projectNumber))
	known := stored.(*projectNumber)
	known.Lock()
	defer known.Unlock()
	if known.number != "" || known.err != nil {
		return known.number, known.err
	}
	req := transport.Request{Verb: http.MethodGet, URL: "https://cloudresourcemanager.googleapis.com/v1/projects/" + url.PathEscape(project)}
	reply, err := c.client.Retry(ctx, req, c.retrying(nil))
	known.number = reply.Get("projectNumber").Text()
	if err == nil && known.number == "" {
		err = fmt.Errorf("the reply about project %s holds no number", project)
	}
	if code := transport.Code(err); code == http.StatusForbidden {
		known.err = err
	}
	return known.number, err
}
