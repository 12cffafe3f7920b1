package transport

import (
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"
)

// bytesValue is a google.protobuf.BytesValue.
type bytesValue []byte

// valueField is the number of BytesValue's only field.
const valueField = 1

// codec is gRPC's protobuf codec with a short cut for [bytesValue]. A message
// can be a whole file, which the general codec would copy once more in each
// direction and then keep in a pool.
type codec struct{ encoding.CodecV2 }

func newCodec() codec { return codec{encoding.GetCodecV2(proto.Name)} }

func (c codec) Marshal(v any) (mem.BufferSlice, error) {
	value, ok := v.(*bytesValue)
	if !ok {
		return c.CodecV2.Marshal(v)
	}
	prefix := protowire.AppendTag(nil, valueField, protowire.BytesType)
	prefix = protowire.AppendVarint(prefix, uint64(len(*value)))
	return mem.BufferSlice{mem.SliceBuffer(prefix), mem.SliceBuffer(*value)}, nil
}

func (c codec) Unmarshal(data mem.BufferSlice, v any) error {
	value, ok := v.(*bytesValue)
	if !ok {
		return c.CodecV2.Unmarshal(data, v)
	}
	for b := data.Materialize(); len(b) > 0; {
		number, kind, size := protowire.ConsumeField(b)
		if size < 0 {
			return protowire.ParseError(size)
		}
		if number == valueField && kind == protowire.BytesType {
			_, _, tagSize := protowire.ConsumeTag(b)
			*value, _ = protowire.ConsumeBytes(b[tagSize:])
		}
		b = b[size:]
	}
	return nil
}
