/* A board for Bochs: an x86-64 PC with AVX-512 switched on. The boot sector loads the program that
 * follows it on the disk, enters long mode and calls main. say() writes to Bochs's debug port. */
        .section .boot, "ax"
        .code16
        .globl _start, say
_start: cli
        xor %ax, %ax
        mov %ax, %ds
        mov %ax, %es
        mov %ax, %ss
        mov $0x7c00, %sp
load:   mov $packet, %si                /* 32 KiB at a time, up to address 0x87e00 */
        mov $0x42, %ah
        int $0x13
        addw $64, sector
        addw $0x800, segment
        cmpw $0x87e0, segment
        jne load

        cli
        in $0x92, %al                   /* address line 20 */
        or $2, %al
        out %al, $0x92
        mov $0x1000, %di                /* page tables: one 1 GiB page, mapped to itself */
        mov $0x2000, %cx
        xor %al, %al
        rep stosb
        movl $0x2003, 0x1000
        movl $0x83, 0x2000
        mov $0x1000, %eax
        mov %eax, %cr3
        mov $(1 << 5 | 1 << 9 | 1 << 10 | 1 << 18), %eax    /* PAE, SSE and XSAVE */
        mov %eax, %cr4
        mov $0xc0000080, %ecx           /* long mode */
        rdmsr
        or $0x100, %eax
        wrmsr
        lgdt table
        mov $0x80000033, %eax
        mov %eax, %cr0
        ljmp $8, $long

        .code64
long:   mov $0x1000000, %esp
        xor %ecx, %ecx                  /* x87, SSE, AVX and the three AVX-512 states */
        xor %edx, %edx
        mov $0xe7, %eax
        xsetbv
        call main
        mov $power_off, %esi
        mov $8, %ecx
        mov $0x8900, %dx
        rep outsb
        hlt

1:      out %al, $0xe9
        inc %rdi
say:    mov (%rdi), %al
        test %al, %al
        jnz 1b
        ret

power_off: .ascii "Shutdown"
packet: .word 16, 64, 0
segment: .word 0x07e0
sector: .quad 1
segments: .quad 0, 0x00209a0000000000
table:  .word 15
        .long segments
        .org 510
        .word 0xaa55
