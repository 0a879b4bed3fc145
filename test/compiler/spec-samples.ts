// A spec in each of the three shapes, with all that surrounds the criteria in a real one.

export const KIRO = `# Requirements Document

## Introduction

The till shall be described below.

1. Counting
2. Refusing

## Glossary

- **Till**: what SHALL hold the money

## Requirements

### Requirement 1: Counting

**User Story:** As a clerk, I want totals,
so that I can go home.

#### Acceptance Criteria

1. **WHEN** a coin drops THEN the till SHALL count it
1. THE Till SHALL ring within
   1.5 seconds of a sale
<!--
1. THE Till SHALL sing
-->
1. THE Till SHALL take:
   - coins
   - \`**/*.note\` files

\`\`\`md
1. THE Till SHALL dance
\`\`\`

These are all for now.

### Requirement 3

#### Acceptance Criteria

1. IF a note is torn, wet, or fake, THE Till SHALL return it
2. WHEN 硬貨が入るTHEN レジ SHALL 数える
`;

export const BUGFIX = `# Bugfix Requirements Document

## Bug Analysis

### Current Behavior (Defect)

1.1 WHEN two coins drop THEN the till counts one

### Expected Behavior (Correct)

2.1 WHEN two coins drop THEN the till SHALL count both
2.2 WHEN three coins drop THEN the till SHALL count all

### Unchanged Behavior (Regression Prevention)

3.1 WHEN one coin drops THEN the till SHALL CONTINUE TO count it
`;

export const SPEC_KIT = `# Feature Specification: Till

## User Scenarios & Testing *(mandatory)*

### User Story 1 - Pay (Priority: P1)

A buyer pays.

**Independent Test**: Drop a coin.

**Acceptance Scenarios**:

1. **Given** an open till, **When** I pay, **Then** it rings
2. **Given** a shut till, **When** I pay, **Then** it opens

---

### Edge Cases

- What if the coin is bent?

## Requirements *(mandatory)*

### Functional Requirements

- **FR-001**: The till MUST count coins, as
  FR-002 says.
- **FR-002**: Clerks MUST be able to void a sale when it is wrong

### Key Entities

- **Sale**: coins and a time

## Success Criteria *(mandatory)*

- **SC-001**: A sale takes under 5 seconds
`;
