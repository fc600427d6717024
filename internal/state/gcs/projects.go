package gcs

import (
	"context"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
)

// Projects returns, sorted, the projects that have kept a stack under the store's prefix.
func (s *Store) Projects(ctx context.Context) ([]string, error) {
	prefix, _ := path.Split(strings.TrimSuffix(s.root, "/"))
	objects, err := s.bucket.list(ctx, prefix)
	if err != nil {
		return nil, s.explain("", err)
	}
	projects := map[string]bool{}
	for _, o := range objects {
		parts := strings.SplitN(strings.TrimPrefix(o.Name, prefix), "/", 3) // the project, the stack, and its object
		if len(parts) < 3 || parseSlot(parts[2]) == 0 {
			continue
		}
		if project, err := url.PathUnescape(parts[0]); err == nil && project != "" {
			projects[project] = true
		}
	}
	return slices.Sorted(maps.Keys(projects)), nil
}
