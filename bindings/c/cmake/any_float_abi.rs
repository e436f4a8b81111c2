//! An empty object whose attributes say that it fits a program with either of Arm's float ABIs.

#![no_std]

core::arch::global_asm!(".eabi_attribute Tag_ABI_VFP_args, 3");
