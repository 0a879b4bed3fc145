/** A Kiro requirements file, with criteria 1.1, 1.2 and 2.1 to 2.10. */
export const SPEC = `# Requirements

### Requirement 1

#### Acceptance Criteria

1. WHEN a book is scanned THEN the Desk SHALL print a slip
2. IF the card is lost THEN the Desk SHALL beep

### Requirement 2

#### Acceptance Criteria

${Array.from({ length: 10 }, (_, n) => `${n + 1}. THE Ledger SHALL keep column ${n + 1}\n`).join('')}`;

/** An OpenSpec change to one capability. */
export const DOOR = `## ADDED Requirements

### Requirement: Opening

The door SHALL open for a guest.

#### Scenario: A guest rings

- **WHEN** a guest rings
- **THEN** the latch lifts

#### Scenario: 夜間の来客

- **WHEN** 夜に鐘が鳴る
- **THEN** 灯りがつく
`;
