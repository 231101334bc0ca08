// The prelude declares all of this header that a kernel can use.
