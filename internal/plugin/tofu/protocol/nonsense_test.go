package protocol

import (
	"errors"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

var sample = &Schema{Name: "sample", Block: &Block{Attributes: map[string]*Attribute{
	"a": {Type: cty.List(cty.DynamicPseudoType)}, "n": {Type: cty.Number},
}}}

func packedReply(packed string) []byte { return message{}.bytes(1, message{}.text(1, packed)) }

var nonsenseReplies = map[string][]byte{
	"empty":          nil,
	"cut short":      {0x0a, 0x05, 0x01},
	"wrong encoding": message{}.integer(1, 7),
	"no attributes":  packedReply("\x80"),
	"huge list":      packedReply("\x82\xa1n\x01\xa1a\xdd\xff\xff\xff\xff"),
	"NaN":            packedReply("\x82\xa1a\xc0\xa1n\xcb\x7f\xf8\x00\x00\x00\x00\x00\x01"),
	"mixed list":     packedReply("\x82\xa1n\x01\xa1a\x92\x92\xc4\x06\"bool\"\xc3\x92\xc4\x08\"number\"\x01"),
	"repeated key":   packedReply("\x82\xa1n\x01\xa1n\x01"),
	"trailing bytes": packedReply("\xc0\xc0"),
	"endless":        packedReply(strings.Repeat("\x91", 1<<16)),
	"bad JSON":       message{}.bytes(1, message{}.text(2, `{"n": []}`)),
}

func TestNonsenseIsAnError(t *testing.T) {
	for name, reply := range nonsenseReplies {
		if _, err := ParseApplied(sample, reply); !errors.Is(err, ErrNonsense) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	for _, reply := range [][]byte{packedReply("\x82\xa1a\xc0\xa1n\x01"), message{}.bytes(1, message{}.text(2, `{"n": 1}`))} {
		if result, err := ParseApplied(sample, reply); err != nil || !result.State.GetAttr("n").RawEquals(cty.NumberIntVal(1)) {
			t.Errorf("got %#v, %v", result.State, err)
		}
	}
}

func attributeMessage(name, valueType string) message {
	return message{}.text(1, name).text(2, valueType)
}

func inBlock(name string, nesting Nesting, content message) message {
	return message{}.bytes(3, message{}.text(1, name).bytes(2, content).integer(3, int64(nesting)))
}

func TestBadSchemasAreErrors(t *testing.T) {
	good := attributeMessage("a", `"string"`)
	endless := message{}
	for range maxDepth + 1 {
		endless = inBlock("b", NestingList, endless)
	}
	for name, block := range map[string]message{
		"no type":     message{}.bytes(2, message{}.text(1, "a")),
		"bad type":    message{}.bytes(2, attributeMessage("a", `["list"]`)),
		"no name":     message{}.bytes(2, attributeMessage("", `"string"`)),
		"twice":       inBlock("a", NestingList, nil).bytes(2, good),
		"bad nesting": inBlock("b", 9, nil),
		"endless":     endless,
	} {
		if _, err := decodeSchema(6, "x", message{}.bytes(2, block), nil); !errors.Is(err, ErrNonsense) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestWriteOnlyOfProtocol5AndSharedBlocks(t *testing.T) {
	content := message{}.bytes(2, attributeMessage("a", `"string"`).flag(10, true))
	block := append(inBlock("x", NestingList, content), inBlock("y", NestingSet, content)...)
	schema, err := decodeSchema(5, "x", message{}.bytes(2, block), nil)
	if err != nil {
		t.Fatal(err)
	}
	if x, y := schema.Block.Blocks["x"].Block, schema.Block.Blocks["y"].Block; x != y || !x.Attributes["a"].WriteOnly {
		t.Errorf("got %+v and %+v", x, y)
	}
}

func TestAStoredCatalogIsWholeAndNotNewer(t *testing.T) {
	stored := (&Catalog{Protocol: 5, resources: map[string][]byte{"a": {}, "b": {}}}).Encode()
	for size := range len(stored) {
		if _, err := ParseCatalog(stored[:size]); err == nil {
			t.Errorf("%d of %d bytes were accepted", size, len(stored))
		}
	}
	if _, err := ParseCatalog(message(stored).integer(formatField, storedFormat+1)); err == nil || !strings.Contains(err.Error(), "format 2") {
		t.Errorf("got %v", err)
	}
}

func FuzzRepliesGiveAValueOfTheSchema(f *testing.F) {
	for _, reply := range nonsenseReplies {
		f.Add(reply)
	}
	f.Fuzz(func(t *testing.T, reply []byte) {
		result, _ := ParseApplied(sample, reply)
		if problems := result.State.Type().TestConformance(sample.Block.Type()); problems != nil {
			t.Error(problems)
		}
		if schema, err := decodeSchema(6, "x", reply, nil); err == nil && !schema.Block.Type().IsObjectType() {
			t.Error("the schema is of no object")
		}
	})
}
