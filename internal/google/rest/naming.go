package rest

import (
	"context"
	"fmt"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// learnName takes the server's name for a new object from its reply, and saves it before any further call.
func (c *creation) learnName(ctx context.Context, m *schema.Method, reply value.Value, failed bool) error {
	resource := reply
	for _, f := range c.kind.Shape.Fields(m.Response) {
		if f.Type.Ref == c.kind.Shape.Object && m.Response != c.kind.Shape.Object { // the reply wraps it
			resource = reply.Get(f.Name)
		}
	}
	at, ok := c.kind.Names.AddressInReply(resource, c.write.compare.At)
	if m.Operation != "" && m.Response != c.kind.Shape.Object {
		at, ok = c.kind.Names.AddressInOperation(reply, c.write.compare.At)
	}
	if ok {
		c.write.compare.At = at
	}
	switch {
	case failed: // the saved operation leads back here, and tells of the failure too
		return nil
	case ok:
		return c.saveName(ctx)
	}
	if found, err := c.search(ctx); found || err != nil {
		return err
	}
	return &unsettled{fmt.Errorf("the reply to the create does not name the new %s", c.kind.Name)}
}

func (c *creation) saveName(ctx context.Context) error {
	c.write.progress.Name = c.kind.Names.Relative(c.write.compare.At)
	return c.write.save(ctx)
}
