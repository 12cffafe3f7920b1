package host

// HTTP says where the MCP server, the gateway or the web page listens, and who may connect.
type HTTP struct {
	// Address is HOST:PORT. An empty host means loopback, and port 0 means any free port.
	Address string
	// Token, if set, must come with each request as a bearer token. Any address but loopback needs one.
	Token string
	// Hosts are names by which clients reach the server, besides its addresses and the machine's own name.
	Hosts []string
	// Listening, if not nil, is given the server's URL once it has its port.
	Listening func(url string)
}
