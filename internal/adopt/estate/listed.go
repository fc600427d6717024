package estate

import (
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
)

// findListed gives their objects to the members that a default provider can read by the page. What goes wrong is met again, and
// reported, when the rest are read one by one.
func findListed(stack *engine.Stack, e *engine.Editor, members []*member) {
	byPackage := map[string][]*member{}
	for _, m := range members {
		if m.Provider == "" && m.Object == nil && m.Chart == nil {
			byPackage[m.pkg()] = append(byPackage[m.pkg()], m)
		}
	}
	for pkg, members := range byPackage {
		reader, err := e.Reader(pkg, nil)
		if err != nil {
			continue
		}
		requests := make([]provider.LookupRequest, len(members))
		for i, m := range members {
			requests[i] = provider.LookupRequest{URN: urn.New(stack.Name, stack.Project, "", m.Token, cleanName(m.Address)), ID: m.ID}
		}
		for i, object := range reader.FindListed(requests) {
			members[i].Object = object
		}
	}
}
