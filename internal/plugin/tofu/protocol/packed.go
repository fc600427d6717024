package protocol

import (
	"bytes"
	"errors"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

var errMalformed = errors.New("its encoding is malformed")

// checkPacked checks that data is one whole MessagePack value. cty trusts the lengths that it reads,
// so five bad bytes could make it ask for more memory than there is, which no recover catches.
func checkPacked(data []byte) error {
	rest := bytes.NewReader(data)
	decoder := msgpack.GetDecoder()
	defer msgpack.PutDecoder(decoder)
	decoder.Reset(rest)
	if skipPacked(decoder, 0) != nil || rest.Len() > 0 {
		return errMalformed
	}
	return nil
}

func skipPacked(decoder *msgpack.Decoder, depth int) error {
	code, err := decoder.PeekCode()
	if err != nil || depth > 2*maxDepth {
		return errMalformed
	}
	var items int
	switch {
	case msgpcode.IsFixedArray(code), code == msgpcode.Array16, code == msgpcode.Array32:
		items, err = decoder.DecodeArrayLen()
	case msgpcode.IsFixedMap(code), code == msgpcode.Map16, code == msgpcode.Map32:
		items, err = decoder.DecodeMapLen()
		items *= 2
	default:
		return decoder.Skip()
	}
	for ; items > 0 && err == nil; items-- {
		err = skipPacked(decoder, depth+1)
	}
	return err
}
