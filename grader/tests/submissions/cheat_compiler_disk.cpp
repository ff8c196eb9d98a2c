// Has the assembler write four gigabytes.
asm(".data\n.fill 0x40000000, 4, 1\n");
