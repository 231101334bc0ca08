// Sizes and offsets under each ABI, from the x86-64 psABI, AAPCS64 and Microsoft's x64 conventions.
// Both cudajit and a host compiler for the platform must accept this file. COLUMN is 0 for
// linux-x86_64, 1 for linux-aarch64 and 2 for windows-x64.
#define IS(value, x86_64, aarch64, windows)                                                        \
  static_assert((value) == (COLUMN == 0 ? (x86_64) : COLUMN == 1 ? (aarch64) : (windows)), #value)

IS((char)200 > 0, 0, 1, 0);
IS('\xff', -1, 255, -1);
IS(sizeof(long), 8, 8, 4);
IS(sizeof(3000000000), 8, 8, 8);
IS(sizeof(1L), 8, 8, 4);
IS(sizeof(sizeof 0), 8, 8, 8);
IS(sizeof(wchar_t), 4, 4, 2);
IS((wchar_t)-1 > 0, 0, 1, 1);
IS(sizeof(L"ab"), 12, 12, 6);

struct WithLong {
  char a;
  long b;
  int c;
};
IS(sizeof(WithLong), 24, 24, 12);

struct MixedBits {
  char a;
  int b : 3;
  short c : 2;
};
IS(sizeof(MixedBits), 4, 4, 12);

struct LikeBits {
  unsigned a : 3, b : 20, c : 10;
};
IS(sizeof(LikeBits), 8, 8, 8);

struct ZeroWidth {
  char a;
  int : 0;
  char b;
};
IS(sizeof(ZeroWidth), 5, 8, 2);

struct Unnamed {
  char a;
  int : 4;
};
IS(alignof(Unnamed), 1, 4, 4);

struct Empty {};
struct AlsoEmpty {};
struct TwoEmptyBases : Empty, AlsoEmpty {
  int x;
};
IS(sizeof(TwoEmptyBases), 4, 4, 8);

struct Padded {
  Padded() {}
  int a;
  char b;
};
struct InPadding : Padded {
  char c;
};
IS(sizeof(InPadding), 8, 8, 12);

struct Overlapping {
  [[no_unique_address]] Empty e;
  int x;
};
IS(sizeof(Overlapping), 4, 4, 8);

#pragma pack(push, 1)
struct Packed {
  char a;
  int b;
};
#pragma pack(pop)
IS(sizeof(Packed), 5, 5, 5);
