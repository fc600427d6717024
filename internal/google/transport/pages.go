package transport

import (
	"context"
	"maps"
	"net/url"

	"github.com/purlin-iac/purlin/internal/value"
)

// Pages returns the pages of a list, or those before a failure. A token that comes round
// again ends it, and is the only way for the last page to have one.
func (c *Client) Pages(ctx context.Context, req Request, retrying func() *Backoff) ([]value.Value, error) {
	query := url.Values{}
	maps.Copy(query, req.Query)
	req.Query, req.Reads = query, true
	var pages []value.Value
	for seen := map[string]bool{"": true}; ; {
		page, err := c.Retry(ctx, req, retrying())
		if err != nil {
			return pages, err
		}
		pages = append(pages, page)
		token := page.Get("nextPageToken").Text()
		if seen[token] {
			return pages, nil
		}
		seen[token] = true
		query.Set("pageToken", token)
	}
}
