package workspace

import (
	"context"
	"sync"
)

// prepare has the project's packages do ahead what takes time. Closing the workspace ends that.
func (p *Packages) prepare(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	for _, entry := range p.Registry.Listed {
		if entry.Prepare != nil {
			running.Go(func() { entry.Prepare(ctx) })
		}
	}
	p.onClose(func() error {
		cancel()
		running.Wait()
		return nil
	})
}

// Versions returns, by package, those of the project's providers that are released apart from Purlin.
func (p *Packages) Versions() map[string]string {
	versions := map[string]string{}
	for _, entry := range p.Registry.Listed {
		if entry.Version != nil {
			versions[entry.Name] = entry.Version()
		}
	}
	return versions
}
