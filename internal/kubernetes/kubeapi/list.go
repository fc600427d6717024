package kubeapi

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"github.com/purlin-iac/purlin/internal/value"
)

// onlyMetadata asks for a list without the objects' contents. A server that cannot do that sends them whole.
const onlyMetadata = JSON + ";as=PartialObjectMetadataList;g=meta.k8s.io;v=v1," + JSON

// EachMetadata calls visit with the metadata of every object in a collection, a page at a time.
func (c *Client) EachMetadata(ctx context.Context, collection string, visit func(metadata value.Value)) error {
	query := url.Values{"limit": {"500"}}
	for {
		reply, err := c.Do(ctx, Request{Method: http.MethodGet, Path: collection, Query: query, Accept: onlyMetadata})
		if err != nil {
			return err
		}
		if reply.Object.Get("metadata").IsNull() {
			return errors.New("the reply is not a list")
		}
		for _, item := range reply.Object.Get("items").Items() {
			visit(item.Get("metadata"))
		}
		next := reply.Object.Get("metadata", "continue").Text()
		if next == "" {
			return nil
		}
		query.Set("continue", next)
	}
}
