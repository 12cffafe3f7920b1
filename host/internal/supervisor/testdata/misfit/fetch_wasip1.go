package misfit

//go:wasmimport extism:host/env alloc
func alloc(size uint64) uint64

//go:wasmimport extism:host/env store_u8
func store(offset uint64, value uint32)

//go:wasmimport extism:host/env http_request
func httpRequest(request, body uint64) uint64

func init() {
	fetch = func(url string) {
		request := `{"url":"` + url + `"}`
		offset := alloc(uint64(len(request)))
		for i := range len(request) {
			store(offset+uint64(i), uint32(request[i]))
		}
		httpRequest(offset, 0)
	}
}
