package coerce

import (
	"encoding/base64"
	"math"
	"strconv"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// ProtoJSON returns v as the JSON form of protocol buffers has it, which Google's APIs use:
// a number may be given as text, and a 64-bit integer is sent as text.
func ProtoJSON(v value.Value, t schema.Type) (value.Value, bool) {
	switch t.Kind {
	case schema.IntOrString:
		return v, v.Kind() == value.KindString || v.Kind() == value.KindNumber
	case schema.Bytes:
		_, err := value.DecodeBytes(v.Text())
		return v, v.Kind() == value.KindString && err == nil
	case schema.Float:
		f, ok := v.Float()
		return value.Float(f), ok
	case schema.Int:
		return protoInteger(v, t)
	}
	return JSON(v, t)
}

func protoInteger(v value.Value, t schema.Type) (value.Value, bool) {
	if t.Format == "uint64" {
		n, err := strconv.ParseUint(v.Text(), 10, 64)
		return value.String(strconv.FormatUint(n, 10)), err == nil
	}
	number, ok := JSON(v, t)
	if t.Format == "int64" {
		return value.String(number.Text()), ok
	}
	return number, ok
}

// JSON returns v as plain JSON has it, which Kubernetes uses. An integer may be given as text.
func JSON(v value.Value, t schema.Type) (value.Value, bool) {
	switch t.Kind {
	case schema.Bool:
		return v, v.Kind() == value.KindBool
	case schema.String:
		return v, v.Kind() == value.KindString
	case schema.Float:
		return v, v.Kind() == value.KindNumber
	case schema.Bytes:
		decoded, err := base64.StdEncoding.DecodeString(v.Text())
		return value.String(base64.StdEncoding.EncodeToString(decoded)), v.Kind() == value.KindString && err == nil
	case schema.Int, schema.IntOrString:
		n, isInteger := v.Int() // "80" too: as text, Kubernetes would take it for a port's name
		if !isInteger && t.Kind == schema.IntOrString {
			return v, v.Kind() == value.KindString
		}
		return value.Int(n), isInteger && fits(n, t.Format)
	}
	return v, false
}

func fits(n int64, format string) bool {
	switch format {
	case "int32":
		return n >= math.MinInt32 && n <= math.MaxInt32
	case "uint32":
		return n >= 0 && n <= math.MaxUint32
	}
	return true
}
