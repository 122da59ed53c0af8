/* SPDX-License-Identifier: MIT */
/* The codes with which device code traps, for the host to explain. */
#ifndef HETACC_TRAP_H
#define HETACC_TRAP_H

/* The detail of these is what __hetacc_report() returned. */
#define HETACC_TRAP_ASSERT 0x100
#define HETACC_TRAP_FAIL 0x101
#define HETACC_TRAP_DEADLOCK 0x102 /* a wait that nothing can end */
#define HETACC_TRAP_ADDRESS 0x103 /* an access that device code found wild */

#endif /* HETACC_TRAP_H */
