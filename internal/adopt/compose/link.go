package compose

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/gen/codegen"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Linker finds the inputs that refer to other nodes. A link gives the same text as the input
// that it stands for, except where Google's provider takes any spelling of a name.
type Linker struct {
	handles    *dictionary[[]handle]
	byName     map[string][]named
	byIdentity map[string]*Node
	// bySelfLink holds Google's nodes by their relative names.
	bySelfLink map[string]*Node
}

// NewLinker returns one for references to the given nodes.
func NewLinker(nodes []*Node) *Linker {
	l := &Linker{
		handles: newDictionary[[]handle](), byName: map[string][]named{}, byIdentity: map[string]*Node{}, bySelfLink: map[string]*Node{},
	}
	for _, n := range nodes {
		if n.Form != codegen.Typed {
			continue
		}
		for text, h := range handlesOf(n) {
			// What many objects have, such as a zone's link, leads to none of them.
			if others := l.handles.entries[text]; h.own || len(others) < mostAlike {
				l.handles.put(text, append(others, h))
			}
		}
		if name, output := n.shortName(); name != "" && !n.isGrant() {
			l.byName[name] = append(l.byName[name], named{n, output})
		}
		l.byIdentity[n.Object.Identity], l.bySelfLink[relativeName(n.selfLink())] = n, n
	}
	delete(l.byIdentity, "")
	delete(l.bySelfLink, "")
	return l
}

// mostAlike is enough to tell that a value is shared.
const mostAlike = 2

// ByIdentity returns the node of an object, or nil.
func (l *Linker) ByIdentity(identity string) *Node { return l.byIdentity[identity] }

// referrer is a node whose inputs are being linked.
type referrer struct {
	*Node
	// needed holds the nodes that it is known to depend on.
	needed map[*Node]bool
	// byNames is unset if bare names are not to be followed.
	byNames bool
}

// Link links the inputs of a node that have no link yet. Bare names count only if byNames is set.
func (l *Linker) Link(n *Node, byNames bool) {
	r := referrer{Node: n, needed: map[*Node]bool{}, byNames: byNames}
	for _, other := range n.After {
		r.needed[other] = true
	}
	for _, need := range n.Object.Needs {
		r.needed[l.byIdentity[need.Identity]] = true
	}
	EachText(n.Inputs.Value(), nil, func(path value.Path, v value.Value) {
		if n.Links[path.String()] != nil {
			return
		}
		if pieces := l.pieces(r, path, v); pieces != nil {
			n.Link(path, pieces...)
		}
	})
}

// Referred returns the nodes that a node's links lead to, each as often as it is used.
func (n *Node) Referred() (others []*Node) {
	for _, pieces := range n.Links {
		for _, piece := range pieces {
			if piece.Node != nil {
				others = append(others, piece.Node)
			}
		}
	}
	return others
}

// Export returns an output of the stack with its links. It may depend on any node.
func (l *Linker) Export(name string, v value.Value) Export {
	r := referrer{Node: new(Node), byNames: true}
	EachText(v, nil, func(path value.Path, text value.Value) {
		if pieces := l.pieces(r, value.Keys(name).Append(path...), text); pieces != nil {
			r.Link(path, pieces...)
		}
	})
	return Export{Name: name, Value: v, Links: r.Links}
}

// mayNeed reports whether there is reason to think that the referrer depends on a node. An export has no needs of its own.
func (r referrer) mayNeed(n *Node) bool { return r.needed == nil || r.needed[n] }

func (l *Linker) pieces(r referrer, path value.Path, v value.Value) []Piece {
	text := v.Text()
	whole, found := r.choose(l.handles.entries[text], v.IsSecret())
	switch {
	case found && whole.node != r.Node && len(whole.pieces) > 1 && r.takesAnySpelling(path):
		return []Piece{whole.node.usualLink(text)}
	case found && whole.node != r.Node:
		return whole.pieces
	case found || v.IsSecret(): // the text around a secret may be secret too
		return nil
	}
	other := l.bySelfLink[relativeName(text)]
	if other != nil && other != r.Node && strings.HasPrefix(r.Token, schema.Google+":") && sameHost(text, other.selfLink()) {
		return []Piece{other.output("selfLink")}
	}
	if pieces := l.byBareName(r, path, text); pieces != nil {
		return pieces
	}
	return l.inside(r, text)
}

// takesAnySpelling reports whether an input is the target of one of Google's grants, or the secret of a version.
func (r referrer) takesAnySpelling(path value.Path) bool {
	isOurs := r.isGrant() || r.typeName() == "SecretVersion"
	return isOurs && len(path) == 1 && strings.HasPrefix(r.Token, schema.Google+":")
}

func sameHost(a, b string) bool {
	first, second := strings.SplitN(a, "/", 4), strings.SplitN(b, "/", 4)
	return len(first) == 4 && len(second) == 4 && first[0] == "https:" && slices.Equal(first[:3], second[:3])
}

// choose returns the handle that a text means to a referrer, if it is one.
func (r referrer) choose(handles []handle, secret bool) (handle, bool) {
	var own, drawn []handle
	for _, h := range handles {
		switch {
		case h.secret != secret:
		case h.own && h.node == r.Node:
			return h, true
		case h.own:
			own = append(own, h)
		case h.node != r.Node && (secret || len(handles) == 1 && r.mayNeed(h.node)):
			drawn = append(drawn, h)
		}
	}
	if slices.ContainsFunc(own, func(h handle) bool { return !h.made }) {
		own = slices.DeleteFunc(own, func(h handle) bool { return h.made })
	}
	if len(own) == 0 {
		own = drawn
	}
	if len(own) > 1 {
		own = slices.DeleteFunc(own, func(h handle) bool { return !r.mayNeed(h.node) })
	}
	if len(own) != 1 {
		return handle{}, false
	}
	return own[0], true
}

// inside returns the pieces of a text that holds handles among other words, or nil.
func (l *Linker) inside(r referrer, text string) (pieces []Piece) {
	done := 0
	for i := 0; i < len(text); i++ {
		if i > 0 && isWordByte(text[i-1]) {
			continue
		}
		var chosen handle
		length := l.handles.longest(text[i:], func(n int, handles []handle) (ok bool) {
			chosen, ok = r.choose(handles, false)
			return ok && standsApart(text[:i], text[i:i+n], text[i+n:], chosen) && r.mayQuote(chosen)
		})
		if length == 0 {
			continue
		}
		if chosen.node != r.Node {
			pieces = append(append(pieces, Piece{Text: text[done:i]}), chosen.pieces...)
			done = i + length
		}
		i += length - 1
	}
	if pieces == nil {
		return nil
	}
	return append(pieces, Piece{Text: text[done:]})
}

// mayQuote reports whether a handle counts inside longer text. An export needs no node in particular, so for it a value that a
// hosted provider drew counts, such as a random name. A cloud's fingerprints, ranges and places would turn up by chance.
func (r referrer) mayQuote(h handle) bool {
	if h.own || r.needed[h.node] {
		return true
	}
	token, _ := schema.ParseToken(h.node.Token)
	return r.needed == nil && token.Package != schema.Google && token.Package != schema.Kubernetes
}

func isWordByte(b byte) bool { return b >= 0x80 || isAlphanumeric(rune(b)) }

// standsApart reports whether a match is a whole name, and no part of a longer one: events of events-dead, 10.0.0.1 of 10.0.0.12.
func standsApart(before, match, after string, h handle) bool {
	switch {
	case after != "" && isWordByte(after[0]):
		return false
	case !h.own || isNumber(match): // these are made to go into names
		return true
	case isAddress(match) && strings.HasPrefix(after, "/") && !strings.HasPrefix(after, "/32"):
		return false // a range that starts there
	}
	const joiners = "-_.+@%~"
	if before != "" && strings.Contains(joiners, before[len(before)-1:]) && !strings.HasSuffix(before, "@") {
		return false
	}
	goesOn := after != "" && strings.Contains(joiners, after[:1])
	endsSentence := after == "." || strings.HasPrefix(after, ". ")
	return !goesOn || endsSentence
}
