#define TABLE "DescriptorTable(SRV(t0, count = 2))"
#define RS "CBV(b0), " \
    TABLE
