package compose

import (
	"net/netip"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/purlin-iac/purlin/internal/gen/codegen"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// ownOutputs are the outputs, in plain form, that stand for their object wherever they are found. The first is preferred.
var ownOutputs = []string{
	"selflink", "name", "id", "email", "member", "uniqueid", "address", "arn", "uri", "url", "connectionname", "registryuri",
	"writeridentity", "serviceaccountemailaddress", "host", "endpoint", "publicipaddress", "privateipaddress",
}

// projectOutputs count for a project only. Other types repeat them.
var projectOutputs = []string{"number", "projectnumber"}

// handle is a text that leads to one node.
type handle struct {
	node *Node
	// pieces give the text.
	pieces []Piece
	// own is set if the text can mean nothing else. Any other is a value that the node's provider
	// made up, such as a random suffix, and counts in what is known to depend on the node.
	own bool
	// made is set for the link of something that came with the node. If that is adopted too, it has the better claim.
	made   bool
	secret bool
	rank   int
}

// plain returns a name in lower case and without punctuation, so that self_link equals selfLink.
func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if !isAlphanumeric(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func (n *Node) typeName() string {
	token, _ := schema.ParseToken(n.Token)
	return token.Name
}

// service names the API, or the hosted provider, of a node's type.
func (n *Node) service() string {
	token, _ := schema.ParseToken(n.Token)
	if token.Package == schema.Google {
		api, _, _ := strings.Cut(token.Module, "/")
		return api
	}
	return token.Package + ":" + token.Module
}

func (n *Node) output(name string) Piece { return Piece{Node: n, Output: value.Keys(name)} }

// handlesOf returns the texts by which other objects may refer to a node.
func handlesOf(n *Node) map[string]handle {
	handles := map[string]handle{}
	add := func(text string, h handle) {
		if earlier, ok := handles[text]; !ok || h.rank < earlier.rank {
			h.node = n
			handles[text] = h
		}
	}
	given := n.givenTexts()
	for _, name := range n.Object.Outputs.Keys() {
		output := n.Object.Outputs[name]
		if output.Kind() != value.KindString {
			continue
		}
		text, h := output.Text(), handle{pieces: []Piece{n.output(name)}, secret: output.IsSecret(), rank: len(ownOutputs)}
		if name == "id" && text == n.Object.ID {
			h.pieces = []Piece{n.output(codegen.IDOutput)}
		}
		if h.own = n.standsFor(plain(name), text, given[text]); h.own {
			h.rank = slices.Index(ownOutputs, plain(name))
		}
		h.made = !h.own && !given[text] && n.hasMade(text)
		if h.own = h.own || h.made; h.own || !given[text] && looksDrawn(output) {
			add(text, h)
		}
	}
	if isPath(n.Object.ID) && !strings.Contains(n.Object.ID, " ") && !n.isGrant() {
		add(n.Object.ID, handle{pieces: []Piece{n.output(codegen.IDOutput)}, own: true, rank: len(ownOutputs)})
	}
	for text, pieces := range n.spellings() {
		add(text, handle{pieces: pieces, own: true, rank: len(ownOutputs) + 1})
	}
	return handles
}

// givenTexts returns those of the node's inputs. An output that only repeats one, even decoded, is not the node's own.
func (n *Node) givenTexts() map[string]bool {
	given := map[string]bool{}
	EachText(n.Object.Inputs.Value(), nil, func(_ value.Path, v value.Value) {
		if given[v.Text()] = true; !v.IsSecret() {
			return
		}
		if data, err := value.DecodeBytes(v.Text()); err == nil {
			given[string(data)] = true
		}
	})
	return given
}

// standsFor reports whether an output can mean nothing but this node. Given is set if an input has the same text.
func (n *Node) standsFor(output, text string, given bool) bool {
	switch {
	case n.isGrant():
		return false
	case slices.Contains(projectOutputs, output):
		return n.typeName() == "Project"
	case !slices.Contains(ownOutputs, output):
		return false
	case output == "address":
		return strings.HasSuffix(n.typeName(), "Address")
	case output == "name" || output == "id" || output == "selflink":
		return isPath(text)
	}
	return !given && strings.ContainsAny(text, "0123456789@/:")
}

// hasMade reports whether a link is to something that came with the node and has its name, as a manager's instance group does.
func (n *Node) hasMade(link string) bool {
	return !n.isGrant() && isPath(link) && isPath(n.Object.ID) && path.Base(link) == path.Base(n.Object.ID)
}

// isGrant reports whether a node only says who may use another object, whose names it repeats.
func (n *Node) isGrant() bool {
	name := plain(n.typeName())
	return strings.HasSuffix(name, "iammember") || strings.HasSuffix(name, "iambinding") || strings.HasSuffix(name, "iampolicy")
}

// isPath reports whether a text is a link or a full name, such as projects/acme/topics/events or tagKeys/2814749.
func isPath(text string) bool {
	_, last, _ := strings.Cut(text, "/")
	return strings.Count(text, "/") >= 3 || len(last) > shortestText && isNumber(last)
}

func isNumber(text string) bool { return strings.Trim(text, "0123456789") == "" }

// looksDrawn reports whether an output is more than a word, a state or a time that many objects have.
func looksDrawn(output value.Value) bool {
	if _, err := time.Parse(time.RFC3339, output.Text()); err == nil {
		return false
	}
	isWord := strings.Trim(output.Text(), "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == "" || !strings.ContainsFunc(output.Text(), isNoLetter)
	return output.IsSecret() || !isWord
}

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) }

// spellings returns the other ways to write the node's link, each with the pieces that give it.
func (n *Node) spellings() map[string][]Piece {
	if number, ok := strings.CutPrefix(n.Object.Outputs["name"].Text(), "projects/"); ok && n.typeName() == "Project" && isNumber(number) {
		return map[string][]Piece{number: {{Node: n, Output: value.Keys("name"), LastPart: true}}}
	}
	name, output := n.shortName()
	if name == "" || n.isGrant() {
		return nil
	}
	all := map[string][]Piece{}
	for _, link := range []string{n.Object.ID, n.selfLink()} {
		if relative := relativeName(link); strings.HasSuffix(relative, "/"+name) && strings.Count(relative, "/") >= 3 {
			all[relative] = []Piece{{Text: strings.TrimSuffix(relative, name)}, output}
		}
	}
	if n.isBucket() {
		for _, prefix := range []string{"b/", "gs://", "storage.googleapis.com/", "projects/_/buckets/"} {
			all[prefix+name] = []Piece{{Text: prefix}, output}
		}
	}
	return all
}

func (n *Node) isBucket() bool {
	return n.typeName() == "StorageBucket" || n.typeName() == "Bucket" && n.service() == "storage"
}

func (n *Node) selfLink() string { return n.Object.Outputs["selfLink"].Text() }

// usualLink returns the output by which people refer to one of Google's objects, given its relative name.
func (n *Node) usualLink(relative string) Piece {
	switch {
	case n.isBucket():
		return n.output("name")
	case relativeName(n.selfLink()) == relative:
		return n.output("selfLink")
	}
	return n.output(codegen.IDOutput)
}

// relativeName returns a link from its project on, or "".
func relativeName(link string) string {
	if i := strings.Index("/"+link, "/projects/"); i >= 0 {
		return link[i:]
	}
	return ""
}

// shortName returns the name that people gave the object, and the output that has it.
func (n *Node) shortName() (string, Piece) {
	last := n.Object.ID[strings.LastIndexAny(n.Object.ID, "/:")+1:]
	for _, name := range n.Object.Outputs.Keys() {
		isName := name == "name" || strings.HasSuffix(name, "Id") || strings.HasSuffix(name, "_id")
		if output := n.Object.Outputs[name]; isName && output.Kind() == value.KindString && output.Text() == last && !output.IsSecret() {
			if n.Object.Outputs["name"].Text() == last {
				name = "name"
			}
			return last, n.output(name)
		}
	}
	for _, name := range n.Inputs.Keys() { // datasetReference.datasetId
		for _, inner := range n.Inputs[name].Fields().Keys() {
			if strings.HasSuffix(name, "Reference") && n.Object.Outputs.Get(name, inner).Text() == last {
				return last, Piece{Node: n, Output: value.Keys(name, inner)}
			}
		}
	}
	if name := n.Object.Outputs["name"]; !name.IsSecret() && !strings.Contains(name.Text(), "/") {
		return name.Text(), n.output("name")
	}
	return "", Piece{}
}

func isAddress(text string) bool {
	_, err := netip.ParseAddr(text)
	return err == nil
}
