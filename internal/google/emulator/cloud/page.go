package cloud

import (
	"cmp"
	"encoding/base64"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

// page collects one page of a list. Its token is the last key shown, so changes
// between pages neither repeat nor hide what stays.
type page struct {
	size   int
	after  string
	filter filter
	keys   []string
	items  []any
	more   bool
}

func newPage(req *request) (*page, error) {
	p := &page{size: cmp.Or(req.API.Rules.PageSize, 100)}
	if req.Method.Query.Find("pageToken") == nil {
		p.size = 1 << 30
	}
	asked, _ := strconv.Atoi(cmp.Or(req.Query.Get("maxResults"), req.Query.Get("pageSize")))
	if asked < 0 {
		return nil, wire.Invalid("pageSize", asked, "Must not be negative.")
	}
	p.size = min(p.size, cmp.Or(asked, p.size))
	token := req.Query.Get("pageToken")
	last, err := base64.RawURLEncoding.DecodeString(token)
	p.after = string(last)
	if err != nil || token != "" && !strings.Contains(p.after, req.API.Name+"/") {
		return nil, wire.Invalid("pageToken", token, "Supplied restart token is invalid.")
	}
	if order := req.Query.Get("orderBy"); order != "" && order != "name" {
		return nil, wire.Unimplemented("ordering by " + order)
	}
	if req.Kind != nil && req.Kind.Rules.JSONFilter != nil {
		p.filter, err = parseJSONFilter(req.Query.Get("filter"), req.Kind.Rules.JSONFilter)
		return p, err
	}
	p.filter, err = parseFilter(req.Query.Get("filter"))
	return p, err
}

// offer adds an item if it passes the filter, and reports whether more are wanted.
func (p *page) offer(key string, item tree.Object) bool {
	if !p.filter(item) {
		return true
	}
	p.more = len(p.items) == p.size
	if p.more {
		return false
	}
	p.keys, p.items = append(p.keys, key), append(p.items, item)
	return true
}

func (p *page) reply(req *request, field string, items any) tree.Object {
	reply := tree.Object{"selfLink": wire.LinkMark + req.name, "id": req.name, field: items}
	if p.more {
		reply["nextPageToken"] = base64.RawURLEncoding.EncodeToString([]byte(p.keys[len(p.keys)-1]))
	}
	return req.API.Codec.Render(req.Response, reply)
}
