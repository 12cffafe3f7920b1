package onnxfile

import (
	"encoding/binary"
	"iter"
	"slices"
	"strconv"
)

const (
	// pageSize aligns the tensors of the data file, which the runtime maps.
	pageSize = 4096
	// A tensor under minExternalBytes stays in the graph, where shape inference can read it.
	minExternalBytes = 4 * pageSize
	// externalLocation is the value of TensorProto.DataLocation for a tensor in a data file.
	externalLocation = 1
)

// Element is a type that a constant can hold.
type Element interface{ float32 | int8 | int64 }

// Constant adds a tensor to a graph.
func Constant[T Element](b *Builder, values []T, shape ...int) Value {
	return Stream(b, slices.Values([][]T{values}), shape...)
}

// Stream adds a tensor that comes in parts. Of a large one, it holds only one part in memory at a time.
func Stream[T Element](b *Builder, parts iter.Seq[[]T], shape ...int) Value {
	name := b.newValue()
	element, size := elementOf[T]()
	tensor := message{}.withText(tensorName, string(name)).withNumber(tensorElement, int(element))
	for _, n := range shape {
		tensor = tensor.withNumber(tensorDimension, n)
		size *= n
	}

	// binary.Append fails only for a type that is not an Element.
	var raw []byte
	if size < minExternalBytes {
		for part := range parts {
			raw, _ = binary.Append(raw, binary.LittleEndian, part)
		}
		tensor = tensor.withBytes(tensorData, raw)
	} else {
		tensor = b.startExternal(tensor, size)
		for part := range parts {
			raw, _ = binary.Append(raw[:0], binary.LittleEndian, part)
			b.write(raw)
		}
	}
	b.graph = b.graph.withBytes(graphInitializer, tensor)
	return name
}

// elementOf returns ONNX's name for a type, and the size of one value in bytes.
func elementOf[T Element]() (ElementType, int) {
	switch any(T(0)).(type) {
	case float32:
		return Float32, 4
	case int8:
		return Int8, 1
	}
	return Int64, 8
}

// startExternal pads the data file to a page, and records in a tensor that its bytes are the next to be written there.
func (b *Builder) startExternal(tensor message, size int) message {
	b.write(make([]byte, -b.written&(pageSize-1)))
	entry := func(key, value string) message { return message{}.withText(entryKey, key).withText(entryValue, value) }
	return tensor.
		withBytes(tensorExternal, entry("location", DataFile)).
		withBytes(tensorExternal, entry("offset", strconv.Itoa(b.written))).
		withBytes(tensorExternal, entry("length", strconv.Itoa(size))).
		withNumber(tensorLocation, externalLocation)
}

func (b *Builder) write(data []byte) {
	if b.err == nil {
		_, b.err = b.data.Write(data)
	}
	b.written += len(data)
}
