package onnxfile

import (
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// Field numbers of onnx.proto.
const (
	modelVersion     = 1
	modelGraph       = 7
	modelOpset       = 8
	opsetDomain      = 1
	opsetVersion     = 2
	graphNode        = 1
	graphName        = 2
	graphInitializer = 5
	graphInput       = 11
	graphOutput      = 12
	nodeInput        = 1
	nodeOutput       = 2
	nodeOperator     = 4
	nodeAttribute    = 5
	nodeDomain       = 7
	attributeName    = 1
	attributeFloat   = 2
	attributeInt     = 3
	attributeInts    = 8
	attributeType    = 20
	tensorDimension  = 1
	tensorElement    = 2
	tensorName       = 8
	tensorData       = 9
	tensorExternal   = 13
	tensorLocation   = 14
	entryKey         = 1
	entryValue       = 2
	valueName        = 1
	valueType        = 2
	typeTensor       = 1
	typeElement      = 1
	typeShape        = 2
	shapeDimension   = 1
	dimensionValue   = 1
	dimensionName    = 2
)

// message is an encoded protocol buffer, or the value of one of its fields.
type message []byte

func (m message) withBytes(field protowire.Number, value []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), value)
}

func (m message) withText(field protowire.Number, value string) message {
	return m.withBytes(field, []byte(value))
}

func (m message) withNumber(field protowire.Number, value int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(value))
}

func (m message) withFloat(field protowire.Number, value float32) message {
	return protowire.AppendFixed32(protowire.AppendTag(m, field, protowire.Fixed32Type), math.Float32bits(value))
}

// all returns a field's values, as far as the message is well formed.
func (m message) all(field protowire.Number) []message {
	var values []message
	for len(m) > 0 {
		number, kind, size := protowire.ConsumeField(m)
		if size < 0 {
			break
		}
		if number == field {
			_, _, tag := protowire.ConsumeTag(m)
			value := m[tag:size]
			if kind == protowire.BytesType {
				value, _ = protowire.ConsumeBytes(value)
			}
			values = append(values, value)
		}
		m = m[size:]
	}
	return values
}

func (m message) first(field protowire.Number) message {
	values := m.all(field)
	if len(values) > 0 {
		return values[0]
	}
	return nil
}

func (m message) number() int64 {
	n, _ := protowire.ConsumeVarint(m)
	return int64(n)
}
